"""Reads the environment. A value that can't be read is noted for the system checks, which say how to mend it."""

import os
import re
from contextlib import suppress
from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

import environ

MISREAD: dict[str, str] = {}
KNOWN: set[str] = set()
_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def text(name: str) -> str:
    KNOWN.add(name)
    return os.environ.get(name, "").strip()


def names(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def whole_number(name: str, least: int = 1) -> int | None:
    if (value := text(name)).isdecimal() and least <= int(value) < 10**9:
        return int(value)
    if value:
        MISREAD[name] = f"a whole number, {least} or more"
    return None


def address(name: str, schemes: tuple[str, ...], example: str, path: str = ".*") -> str:
    if not (value := text(name)):
        return ""
    with suppress(ValueError):
        parts = urlsplit(value)
        # Reading the port raises if a password's "/" or "#" has cut the address short.
        if parts.scheme in schemes and parts.port != 0 and re.fullmatch(path if parts.hostname else "/.+", parts.path):
            return value
    MISREAD[name] = f"an address like {example}"
    return ""


def database(name: str) -> dict[str, Any] | None:
    example = "postgres://USER:PASSWORD@HOST/NAME, with any sign in the password percent-encoded"
    url = address(name, ("postgres", "postgresql", "sqlite"), example)
    return environ.Env.db_url_config(url) if url else None


def mail_server(name: str, domain: str) -> dict[str, Any] | None:
    """Django's settings for it, with the sender as `FROM`."""
    example = "smtp+tls://USER:PASSWORD@HOST:587?from=workbench@example.org, or with smtp+ssl or plain smtp"
    if not (url := address(name, tuple(_SMTP_PORTS), example, path="/?")):
        return None
    given: dict[str, Any] = environ.Env.email_url_config(url)
    user = given["EMAIL_HOST_USER"] or ""
    sender = str(given.get("OPTIONS", {}).get("FROM") or (user if "@" in user else f"workbench@{domain}"))
    if not given["EMAIL_HOST"] or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1]) or "\n" in sender:
        MISREAD[name] = f"an address like {example}"
        return None
    return given | {"EMAIL_PORT": given["EMAIL_PORT"] or _SMTP_PORTS[urlsplit(url).scheme], "FROM": sender}
