"""Reads the environment. A value that can't be read is noted for the system checks, which say how to mend it."""

import os
from typing import Any
from urllib.parse import urlsplit

import environ

MISREAD: dict[str, str] = {}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def names(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def whole_number(name: str, least: int = 1) -> int | None:
    if (value := text(name)).isdecimal() and least <= int(value) < 10**9:
        return int(value)
    if value:
        MISREAD[name] = f"a whole number, {least} or more"
    return None


def address(name: str, schemes: tuple[str, ...], example: str) -> str:
    try:
        parts = urlsplit(value := text(name))
        # Reading the port raises if a password's "/" or "#" has cut the address short.
        if not value or (parts.scheme in schemes and (parts.hostname or parts.path) and parts.port != 0):
            return value
    except ValueError:
        pass
    MISREAD[name] = f"an address like {example}"
    return ""


def database(name: str) -> dict[str, Any] | None:
    example = "postgres://USER:PASSWORD@HOST/NAME, with any sign in the password percent-encoded"
    url = address(name, ("postgres", "postgresql", "sqlite"), example)
    return environ.Env.db_url_config(url) if url else None
