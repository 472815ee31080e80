"""Fetches pages and posts webhooks, each in a process of its own.

There the guard on addresses covers every library, and a deadline can end a server that drips or a parser that hangs.
"""

import base64
import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

FETCH_SECONDS, POST_SECONDS = 60, 20
# The receiver's time doesn't include starting the process, connecting and sending.
_TO_START = 10
MOST_RETRY_AFTER = 120
PRIVATE = (
    "It is at a private or local address, or redirects to one. "
    "An administrator can allow that host with WORKBENCH_PRIVATE_HOSTS."
)


@dataclass(frozen=True)
class Fetched:
    title: str = ""
    text: str = ""
    pdf: bytes = b""
    reason: str = ""
    """Why there is neither."""


@dataclass(frozen=True)
class Posted:
    status: int | None = None
    error: str = ""
    final: bool = False
    """Trying again would be no use."""
    may_have_arrived: bool = False
    retry_after: float = 0


def fetch(url: str, allowed: Sequence[str]) -> Fetched:
    found = _ask_the_child({"fetch": url, "allowed": allowed}, FETCH_SECONDS)
    if "error" in found:
        return Fetched(reason=found["error"])
    return Fetched(found.get("title", ""), found.get("text", ""), base64.b64decode(found.get("pdf", "")))


def post(url: str, body: str, headers: Mapping[str, str], allowed: Sequence[str]) -> Posted:
    found = _ask_the_child(
        {"post": url, "body": body, "headers": headers, "allowed": allowed}, POST_SECONDS + _TO_START
    )
    if not (status := found.get("status")):
        return Posted(error=found["error"], final=found["error"] == PRIVATE, may_have_arrived="unsent" not in found)
    if 200 <= status < 300:
        return Posted(status)
    advice = " A redirect isn't followed: give the destination its final address." if 300 <= status < 400 else ""
    final = status < 500 and status not in (408, 425, 429)
    advice = " It is gone, so the destination is switched off." if status == 410 else advice
    return Posted(status, f"It answered {status}.{advice}", final, status in (502, 504), _wait(found["retry_after"]))


def _wait(retry_after: str) -> float:
    """It is in seconds, or a date."""
    try:
        seconds = (
            int(retry_after)
            if retry_after.isdecimal()
            else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), MOST_RETRY_AFTER)


def _ask_the_child(request: dict[str, Any], seconds: int) -> dict[str, Any]:
    # Through a proxy, the guard would see only the proxy's address. Nor has the child any use for secrets.
    kept = ("PATH", "PYTHONPATH", "SYSTEMROOT", "SSL_CERT_FILE", "SSL_CERT_DIR", "LD_LIBRARY_PATH")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    module = "revisions.net.pages" if "fetch" in request else "revisions.net.webhooks"
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", module],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=seconds,
            env=environment,
            check=True,
        )
    except subprocess.TimeoutExpired:
        return {"error": f"It took longer than {seconds} seconds."}
    except subprocess.CalledProcessError:
        return {"error": "Its answer couldn't be read."}
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer
