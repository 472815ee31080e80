"""Reads the environment. A value that can't be read is noted for the system checks, which say how to mend it."""

import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import environ

MISREAD: dict[str, str] = {}
KNOWN: set[str] = set()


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
