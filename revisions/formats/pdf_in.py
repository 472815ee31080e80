"""Reads a PDF's text, in a process of its own, since a small file can keep a parser busy for ever."""

import json
import subprocess
import sys
import unicodedata

import regex

from revisions.engine.base.refusals import Invalid, TooLarge
from revisions.engine.base.values import UNSTORABLE
from revisions.formats.imported import MAX_FILE_BYTES, Imported, losses

SECONDS = 45
# Fewer letters are a page number or a stamp, on a page that is a picture.
_LEAST_LETTERS = 40
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_BROKEN_WORD = regex.compile(r"\b(\w++)([-\u2010\xad]) *\n *(\w+)")


def read_pdf(name: str, data: bytes) -> Imported:
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than the limit of 20 MB. Split it into parts.")
    try:
        command = [sys.executable, "-P", "-m", "revisions.formats.pdf_pages"]
        pages = json.loads(subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, check=True).stdout)
    except subprocess.TimeoutExpired:
        raise TooLarge(f"{name} took over {SECONDS} seconds to read. Split it into parts.") from None
    except subprocess.CalledProcessError:
        raise Invalid(f"{name} is damaged, or isn't a PDF.") from None
    if isinstance(pages, str):
        raise Invalid(f"{name} {pages}")
    read = [page for page in pages if sum(map(str.isalpha, page)) >= _LEAST_LETTERS]
    if 2 * len(read) < len(pages) or not read:
        raise Invalid(
            f"{name} seems to be a scan: most of its pages have no text. Run it through OCR, or paste the text."
        )
    return Imported(_as_typed(read), losses((len(pages) - len(read), "pages", "left out, for having no text")))


def _as_typed(pages: list[str]) -> str:
    """Without the typesetter's line breaks, hyphens and ligatures, which would hide a sentence from a search."""
    pages = [UNSTORABLE.sub("", page).translate(_LIGATURES) for page in pages]
    known = set(regex.findall(r"\w+", _BROKEN_WORD.sub(" ", " ".join(pages)).casefold()))

    def rejoined(found: regex.Match[str]) -> str:
        first, hyphen, second = found.groups()
        is_compound = (first + second).casefold() not in known and {first.casefold(), second} <= known
        is_one_word = hyphen == "\xad" or ((first + second).isalpha() and second.islower() and not is_compound)
        return first + second if is_one_word else first + hyphen + second

    return "\n\n".join(" ".join(_BROKEN_WORD.sub(rejoined, page).split()) for page in pages)
