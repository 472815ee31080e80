"""The part of a Word file that holds its footnotes, which python-docx doesn't make."""

from typing import Any

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart

from revisions.formats.docx_styles import w


class Footnotes:
    def __init__(self, document: Document) -> None:
        lines = enumerate(("separator", "continuationSeparator"), -1)
        self._notes = w("footnotes", *(w("footnote", w("p", w("r", w(kind))), type=kind, id=id) for id, kind in lines))
        self.part = XmlPart(
            PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, self._notes, document.part.package
        )
        document.part.relate_to(self.part, RELATIONSHIP_TYPE.FOOTNOTES)

    def add(self, paragraphs: list[Any]) -> Any:
        """Returns the run that refers to it."""
        id, space = len(self._notes) - 1, w("r")
        space.text = " "
        paragraphs[0][1:1] = [raised(w("footnoteRef")), space]
        self._notes.append(w("footnote", *paragraphs, id=id))
        return raised(w("footnoteReference", id=id))


def raised(*children: Any) -> Any:
    return w("r", w("rPr", w("vertAlign", val="superscript")), *children)
