"""What the processes that `client` starts have in common."""

import json
import sys
from collections.abc import Callable
from typing import Any

import httpx2

from revisions.net.addresses import PrivateAddress, guard_this_process
from revisions.net.client import PRIVATE

SILENCE_SECONDS = 15


def http(silence: int = SILENCE_SECONDS) -> httpx2.Client:
    return httpx2.Client(timeout=silence, max_redirects=5, headers={"User-Agent": "Revision Workbench"})


def serve(work: Callable[[dict[str, Any]], dict[str, Any]], silence: int = SILENCE_SECONDS) -> None:
    request = json.load(sys.stdin)
    guard_this_process(request["allowed"])
    answer: dict[str, Any]
    try:
        answer = work(request)
    except PrivateAddress:
        answer = {"error": PRIVATE, "unsent": True}
    except httpx2.TooManyRedirects:
        answer = {"error": "It redirects more than five times."}
    except httpx2.TimeoutException:
        answer = {"error": f"It was silent for {silence} seconds."}
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        answer = {"error": f"It couldn't be reached: {str(error)[:200].rstrip('.') or 'the connection broke'}."}
        answer |= {"unsent": True} if isinstance(error, httpx2.ConnectError | httpx2.InvalidURL) else {}
    json.dump(answer, sys.stdout)
