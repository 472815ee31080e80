"""Reads a source: any file that a text may be, or a PDF."""

from revisions.formats.imported import Imported
from revisions.formats.pdf_in import read_pdf
from revisions.formats.text_file import read_file


def read_source_file(name: str, data: bytes) -> Imported:
    return read_pdf(name, data) if name.lower().endswith(".pdf") else read_file(name, data)
