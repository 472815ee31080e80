"""The process that `pdf_in` starts. It prints the pages' texts, or what is wrong with the file."""

import io
import json
import sys

import pypdf

MOST_PAGES = 500


def pages_of(data: bytes) -> list[str] | str:
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        return "has a password. Save it without one."
    if len(reader.pages) > MOST_PAGES:
        return f"has {len(reader.pages):,} pages; the limit is {MOST_PAGES}. Split it into parts."
    return [page.extract_text() for page in reader.pages]


if __name__ == "__main__":
    json.dump(pages_of(sys.stdin.buffer.read()), sys.stdout)
