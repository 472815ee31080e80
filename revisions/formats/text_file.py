"""Reads a text or Markdown file."""

from pathlib import Path

from revisions.engine.refusals import Invalid, TooLarge
from revisions.engine.values import MAX_TEXT_BYTES, valid_text


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise TooLarge(f"{path.name} is larger than the limit of 2 MB. Split it into parts.")
        return valid_text(path.read_text("utf-8-sig"), f"file {path.name}", required=False)
    except UnicodeDecodeError:
        raise Invalid(f"{path.name} isn't UTF-8 text. Save it as plain text with the encoding UTF-8.") from None
    except OSError as error:
        raise Invalid(f"{path} can't be read: {error.strerror}.") from None
