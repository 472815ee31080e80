"""Writes a version as a Word file: clean, or with what changed since another as tracked changes."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, count, groupby
from typing import Any, NamedTuple

import regex
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from revisions.engine.text.diff import hunks
from revisions.engine.text.layout import Style
from revisions.engine.text.overlay import Overlay
from revisions.engine.text.prose import Span
from revisions.engine.text.redline import Line, Op, Piece, lines_of, redline
from revisions.formats.docx_notes import Footnotes, raised
from revisions.formats.docx_styles import AUTHOR, PAGE_WIDTH, Setter, blank_document, run_properties, w

_NOT_IN_XML = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Arabic}\p{Hebrew}]")
_TAGS: dict[Op, str] = {"insert": "ins", "delete": "del"}


class Remark(NamedTuple):
    """A comment. With no place, it goes on the first paragraph."""

    text: str
    old: Span | None = None
    new: Span | None = None


def write_docx(
    new: str, *, old: str | None = None, title: str = "", origin: str = "", by: str = "", remarks: Sequence[Remark] = ()
) -> bytes:
    writer = _Writer(_NOT_IN_XML.sub("", by) or AUTHOR, remarks)
    old = new if old is None else old
    writer.write(lines_of(redline(old, new, hunks(old, new))))
    about = writer.document.core_properties
    about.title, about.identifier, about.comments = _NOT_IN_XML.sub("", title), origin, ""
    about.author = about.last_modified_by = AUTHOR
    about.created = about.modified = datetime.now(UTC)
    if old != new:  # So that what its reader types is tracked too.
        writer.document.settings.element.find(qn("w:defaultTabStop")).addprevious(w("trackRevisions"))
    writer.document.save(file := io.BytesIO())
    return file.getvalue()


class _Writer:
    def __init__(self, by: str, remarks: Sequence[Remark]) -> None:
        self.document, self._by, self._remarks, self._ids = blank_document(), by, remarks, count(1)
        self._setter, self._end = Setter(self.document), self.document.element.body.sectPr
        self._when = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._overlay = Overlay(
            [(remark.old, n) for n, remark in enumerate(remarks) if remark.old],
            [(remark.new, n) for n, remark in enumerate(remarks) if remark.new],
        )
        self._covered: dict[int, list[Any]] = {}
        self._notes: dict[str, list[Line]] = {}
        self._part: Any = self.document.part

    @cached_property
    def _footnotes(self) -> Footnotes:
        return Footnotes(self.document)

    def write(self, lines: list[Line]) -> None:
        # A note that nothing refers to stays in the text, where it isn't lost.
        marked = {
            piece.text for line in lines if not line.paragraph.shape.note for piece in line.pieces if piece.style.note
        }
        for line in (line for line in lines if line.paragraph.shape.note in marked):
            self._notes.setdefault(line.paragraph.shape.note, []).append(line)
        lines = [one for one in lines if not (one.paragraph.shape.front_matter or one.paragraph.shape.note in marked)]
        table, sides, before = None, set[Op](), None
        for line in lines:
            shape = line.paragraph.shape
            if line.pieces and all(piece.role == "markup" for piece in line.pieces):
                continue
            if shape.kind != "row":
                if before and before.shape.lists and not shape.lists and line.op != "delete":
                    self._setter.forget_lists()
                properties = self._setter.properties(line.paragraph, shared=line.op == "equal")
                self._end.addprevious(self._paragraph(line.pieces, line.op, properties))
                table = None
            else:
                is_a_second_header = shape.level and (line.op == "equal" or sides & {"equal", line.op})
                if table is None or is_a_second_header or (before and before.shape.columns != shape.columns):
                    if table is not None:  # Word would join the two.
                        self._end.addprevious(w("p"))
                    table, sides = _table(shape.columns), set()
                    self._end.addprevious(table)
                table.append(self._row(line))
                sides.add(line.op)
            before = line.paragraph if line.op != "delete" or shape.kind == "row" else before
        if table is not None or not lines or lines[-1].whole:  # A file's last paragraph can't be taken away.
            self._end.addprevious(w("p"))
        self._comment()

    def _row(self, line: Line) -> Any:
        shape = line.paragraph.shape
        row = w("tr", w("trPr", w("tblHeader") if shape.level else None, self._tracked(line.op)))
        for cell in range(shape.columns):
            pieces = [piece for piece in line.pieces if piece.style.cell == cell]
            shade = w("shd", val="clear", color="auto", fill="EBE8E0") if shape.level else None
            width = w("tcW", w=PAGE_WIDTH // shape.columns, type="dxa")
            row.append(w("tc", w("tcPr", width, shade), self._paragraph(pieces, line.op, [])))
        return row

    def _paragraph(self, pieces: list[Piece], op: Op, properties: list[Any]) -> Any:
        pieces = _links_apart([piece for piece in pieces if piece.role == "text" and piece.text])
        if _RIGHT_TO_LEFT.match("".join(piece.text for piece in pieces[:9])):
            properties.insert(sum(part is not None and part.tag != qn("w:ind") for part in properties), w("bidi"))
        paragraph = w("p", w("pPr", *properties, w("rPr", self._tracked(op))))
        for address, group in groupby(pieces, key=lambda piece: piece.style.link):
            parts = list(chain.from_iterable(map(self._overlay.cut, group)))
            runs = [self._run(piece) for piece, _ in parts]
            elements = self._linked(address, runs, {piece.op for piece, _ in parts}) if address else runs
            paragraph.extend(elements)
            for run, (_, over) in zip(runs, parts, strict=True):
                for remark in over if self._part is self.document.part else ():
                    self._covered.setdefault(remark, []).extend(elements if address else [run])
        return paragraph

    def _linked(self, address: str, runs: list[Any], ops: set[Op]) -> list[Any]:
        """A link that comes or goes with its text is a field, since only that can be tracked."""
        if ops == {"equal"} or len(ops) > 1:
            relation = self._part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            (link := w("hyperlink", *runs)).set(qn("r:id"), relation)
            return [link]
        (op,) = ops
        (code := w("delInstrText" if op == "delete" else "instrText")).text = f'HYPERLINK "{address}"'
        begin, middle, end = (w("r", w("fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end"))
        return [self._tracked(op, begin, w("r", code), middle), *runs, self._tracked(op, end)]

    def _run(self, piece: Piece) -> Any:
        if piece.style.note and piece.text in self._notes and self._part is self.document.part:
            element = self._footnote(self._notes[piece.text], piece.op)
        else:
            element = raised() if piece.style.note else w("r", run_properties(piece.style))
            element.text = _NOT_IN_XML.sub("", piece.text)
        for text in element.findall(qn("w:t")) if piece.op == "delete" else ():
            text.tag = qn("w:delText")
        return element if piece.op == "equal" else self._tracked(piece.op, element)

    def _footnote(self, lines: list[Line], op: Op) -> Any:
        """Word's notes have one mark each. One that comes or goes with its mark has only that version's words."""
        self._part, other = self._footnotes.part, {"insert": "delete", "delete": "insert"}.get(op)
        paragraphs = [
            self._paragraph([p._replace(op=op) if other else p for p in line.pieces if p.op != other], "equal", [])
            for line in lines
        ]
        self._part = self.document.part
        return self._footnotes.add(paragraphs)

    def _tracked(self, op: Op, *children: Any) -> Any:
        return w(_TAGS[op], *children, id=next(self._ids), author=self._by, date=self._when) if op in _TAGS else None

    def _comment(self) -> None:
        opening = next(self.document.element.iter(qn("w:p")))
        for index, remark in enumerate(self._remarks):
            number = self.document.comments.add_comment(_NOT_IN_XML.sub("", remark.text), AUTHOR, "RW").comment_id
            start, end = w("commentRangeStart", id=number), w("commentRangeEnd", id=number)
            if covered := self._covered.get(index):
                covered[0].addprevious(start)
                covered[-1].addnext(end)
            else:
                opening.extend([start, end])
            end.addnext(w("r", w("commentReference", id=number)))


def _links_apart(pieces: list[Piece]) -> list[Piece]:
    """LibreOffice mixes up a link and the one that replaces it, unless each takes the next character with it."""
    pieces = [*pieces, Piece("equal", " ", Style(), None, None)]
    for index in range(len(pieces) - 1, 1, -1):
        after, last = pieces[index], pieces[index - 1]
        first = next((n for n in range(index - 1, -1, -1) if pieces[n].op != "insert"), 0)
        replaced = pieces[first].op == "delete" and pieces[first].style.link not in ("", last.style.link)
        if replaced and (last.op, after.op) == ("insert", "equal") and last.style.link:
            one = Piece("insert", after.text[0], after.style, None, None)
            old, new = (run and run._replace(start=run.start + 1) for run in (after.old, after.new))
            pieces[index : index + 1] = [one, after._replace(text=after.text[1:], old=old, new=new)]
            pieces.insert(first + 1, one._replace(op="delete"))
    return [piece for piece in pieces[:-1] if piece.text]


def _table(columns: int) -> Any:
    properties = w("tblPr", w("tblStyle", val="TableGrid"), w("tblW", w=PAGE_WIDTH, type="dxa"))
    return w("tbl", properties, w("tblGrid", *(w("gridCol", w=PAGE_WIDTH // columns) for _ in range(columns))))
