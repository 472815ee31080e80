"""The base of the engine's immutable values, and the limits on what people may enter."""

from collections.abc import Callable
from typing import Any

import regex
from pydantic import BaseModel, ConfigDict

from revisions.engine.base.refusals import Invalid, TooLarge

MAX_TEXT_BYTES = 2 * 1024 * 1024
MAX_CRITERIA = 100
MAX_REMARK = 2000

# PostgreSQL can't store a NUL, and half of a surrogate pair can't be encoded at all.
UNSTORABLE = regex.compile(r"[\x00\p{Cs}]")


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, serialize_by_alias=True)


def valid_text(text: str, name: str, *, required: bool = True) -> str:
    """The text unchanged, or a refusal that calls it `name`."""
    if len(text.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise TooLarge(f"The {name} is larger than the limit of 2 MB. Split it into parts.")
    if UNSTORABLE.search(text):
        raise Invalid(f"The {name} holds a NUL or a broken character, so it isn't plain text. Save it as UTF-8.")
    if required and not text.strip():
        raise Invalid(f"The {name} is empty.")
    return text


def valid_remark(text: str, name: str, *, required: bool = True, most: int = MAX_REMARK) -> str:
    """A short text such as a note or a title, trimmed."""
    text = valid_text(text, name, required=required).strip()
    if len(text) > most:
        raise Invalid(f"The {name} has {len(text):,} characters; the limit is {most:,}.")
    return text


def map_texts(data: Any, change: Callable[[str], str]) -> Any:
    """JSON data, with each of its strings changed."""
    if isinstance(data, dict):
        return {name: map_texts(value, change) for name, value in data.items()}
    if isinstance(data, list):
        return [map_texts(item, change) for item in data]
    return change(data) if isinstance(data, str) else data
