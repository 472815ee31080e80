"""Reads a PDF's text, in a process of its own, since a small file can keep a parser busy for ever."""

import json
import subprocess
import sys

from revisions.engine.refusals import Invalid, TooLarge
from revisions.engine.values import UNSTORABLE
from revisions.formats.imported import MAX_FILE_BYTES, Imported, losses

SECONDS = 45
# Fewer letters are a page number or a stamp, on a page that is a picture.
_LEAST_LETTERS = 40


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
    # A PDF breaks its lines to fit the page, which would cut every sentence.
    text = "\n\n".join(" ".join(UNSTORABLE.sub("", page).split()) for page in read)
    return Imported(text, losses((len(pages) - len(read), "pages", "left out, for having no text")))
