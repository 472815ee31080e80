"""Tables in and out: CSV, TSV, XLSX and Markdown. What the columns mean is for the caller to say."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import PurePath
from typing import NamedTuple

import regex

from revisions.engine.base.refusals import Invalid, TooLarge
from revisions.engine.text.layout import MARKDOWN
from revisions.formats.encoding import decoded
from revisions.formats.imported import MAX_FILE_BYTES
from revisions.formats.workbook import read_workbook

ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".md")
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 5000, 100, 20
# A title, a date and a blank line or two may stand above the header.
HEADER_WITHIN = 20
# A spreadsheet would run a cell that starts so as a formula. Behind an apostrophe, it stays text.
_FORMULA = regex.compile(r"(?![+-]\d+(?:\.\d+)?\Z)'*\s*[=+\-@]")
_RULE = regex.compile(r"```\w*|[-=: ]{3,}")
_FIGURE = regex.compile(r"(?i)\P{L}*+(?:(?:pts?|points?|marks?|puntos|punkte|rows?|items?)\P{L}*+)?")
_TOTAL = {"total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtpunktzahl", "totale", "suma", "合计", "总分"}
_OF_A_TOTAL = {
    "grand",
    "score",
    "points",
    "marks",
    "weight",
    "possible",
    "max",
    "of",
    "puntuacion",
    "puntos",
    "de",
    "des",
}
# Empty ones too, of which a spreadsheet may write a million.
_MOST_LINES = 1_100_000
# In one line, which may hold a text of 2 MB.
_MOST_SEPARATORS = 500_000
_TOO_LARGE = f"The table has over {MOST_ROWS:,} rows or {MOST_COLUMNS} columns. Split it into parts."
csv.field_size_limit(MAX_FILE_BYTES)


class Row(NamedTuple):
    number: int
    """As a spreadsheet would show it."""
    cells: tuple[str, ...]

    def __str__(self) -> str:
        return f"Row {self.number}"

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def labels(self) -> list[str]:
        return [label_of(cell) for cell in self.cells]

    def column(self, *names: str) -> int | None:
        """The first of these that the row has."""
        labels = self.labels
        for name in names:
            if labels.count(name) > 1:
                raise Invalid(f"{self}: two columns are called “{name}”. Rename or delete one.")
            if name in labels:
                return labels.index(name)
        return None


class Merged(NamedTuple):
    first: int
    last: int
    column: int
    text: str


@dataclass
class Table:
    rows: list[Row]
    """Without the empty ones."""
    title: str = ""
    above: list[Row] = field(default_factory=list)
    header: Row = field(default_factory=lambda: Row(0, ()))
    merged: list[Merged] = field(default_factory=list)
    losses: tuple[str, ...] = ()


def read_tables(name: str, data: bytes, is_header: Callable[[Row], bool]) -> list[Table]:
    """Those of a file's tables that have a header which the caller knows."""
    ending = PurePath(name).suffix.lower()
    if ending not in ENDINGS:
        raise Invalid(f"{name} is a kind of file that can't be read as a table. Save it as .xlsx or .csv.")
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than the limit of 20 MB. Split it into parts.")
    if ending == ".xlsx":
        return _headed(_sheets(name, data), is_header)
    read = decoded(name, data)
    return [replace(table, losses=read.losses) for table in _typed_tables(read.text, ending, is_header)]


def _typed_tables(text: str, ending: str, is_header: Callable[[Row], bool]) -> list[Table]:
    if ending == ".md":
        return _headed(_markdown_tables(text), is_header)
    # The separator is the one by which the header has the most columns, which is surer than a guess from the body.
    heads = {mark: _headed([Table(_head(text, mark))], is_header) for mark in ",;\t|"}
    mark = max(heads, key=lambda mark: [(len(t.header.cells), _width(t.rows)) for t in heads[mark]])
    return _headed([Table(_rows(_separated(text, mark)))], is_header) if heads[mark] else []


def _width(rows: list[Row]) -> int:
    """Of the rows that start with an empty cell, which no comma in a sentence can bring about."""
    return sum(len(row.cells) for row in rows if not row.cells[0])


def _headed(tables: Iterable[Table], is_header: Callable[[Row], bool]) -> list[Table]:
    found = []
    for table in tables:
        # A title such as "Criteria" can look like a header, but the real one is wider.
        headers = [row for row in table.rows[:HEADER_WITHIN] if is_header(row)]
        if header := next((row for row in headers if sum(map(bool, row.cells)) > 1), headers[0] if headers else None):
            at = table.rows.index(header)
            body = [row for row in table.rows[at + 1 :] if row.cells != header.cells and not _is_a_footer(row)]
            above = [row for row in table.rows[:at] if not _RULE.fullmatch(row.cell(0))]
            found.append(Table([_filled(row, table.merged, header) for row in body], table.title, above, header))
    return found


def _filled(row: Row, merged: Sequence[Merged], header: Row) -> Row:
    """A cell that is merged over several rows is each one's."""
    cells = list(row.cells)
    for first, last, column, text in merged:
        if header.number < first < row.number <= last:
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
    return Row(row.number, tuple(cells))


def _is_a_footer(row: Row) -> bool:
    """A sum, or the end of a code block that the table was copied from. A row with words of its own is neither."""
    first, *rest = filter(None, row.cells)
    return (is_a_total(first) or bool(_RULE.fullmatch(first))) and all(_FIGURE.fullmatch(cell) for cell in rest)


def is_a_total(name: str) -> bool:
    words = set(label_of(name).split())
    return bool(words & _TOTAL) and words <= _TOTAL | _OF_A_TOTAL


def label_of(cell: str) -> str:
    """A cell as a column's name: "Must-have " is "must have", and "Descripción" is "descripcion"."""
    letters = regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", cell[:200].casefold()))
    return " ".join(regex.findall(r"[^\W_]+", letters))


def _lines(text: str, mark: str) -> Iterator[str]:
    """One at a time, so that a file which is too large is refused before it has been taken apart."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        if text.count(mark, start, end) > _MOST_SEPARATORS:
            raise TooLarge(_TOO_LARGE)
        yield text[start:end]
        start = end


def _head(text: str, mark: str) -> list[Row]:
    reader = csv.reader(_lines(text, mark), delimiter=mark, skipinitialspace=True)
    lines = enumerate(islice(reader, 5 * HEADER_WITHIN), 1)
    return [Row(number, cells) for number, line in lines if (cells := _trimmed(line[: MOST_COLUMNS + 1]))]


def _separated(text: str, mark: str) -> Iterator[tuple[int, Sequence[str]]]:
    """A cell may open with a quotation that isn't all of it. Such a row is one line, and is taken as it was typed."""
    last, start = "", 0
    reader = csv.reader(
        (last := line for line in _lines(text, mark)), delimiter=mark, skipinitialspace=True, strict=True
    )
    for number in count(1):
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            if reader.line_num > start + 1 or last.count('"') % 2:
                advice = "Close it, or write one inside a cell twice."
                raise Invalid(
                    f"Row {number} has a quotation mark that is left open or out of place. {advice}"
                ) from None
            yield number, last.split(mark)
        start = reader.line_num


def _sheets(name: str, data: bytes) -> Iterator[Table]:
    for sheet in read_workbook(name, data, MOST_SHEETS, 4 * MOST_ROWS, MOST_COLUMNS + 1):
        rows = _rows(enumerate(sheet.lines, 1))
        cells = {row.number: row for row in rows}
        merged = [(top, end, column, cells[top].cell(column)) for top, end, column in sheet.merged if top in cells]
        title = "" if regex.fullmatch(r"\p{L}+ ?\d+|Sheet", sheet.title) else sheet.title
        yield Table(rows, title, merged=[Merged(*one) for one in merged if one[3]])


def _markdown_tables(text: str) -> Iterator[Table]:
    title, in_heading, lines = "", False, list[tuple[int, list[str]]]()
    for token in MARKDOWN.parse(text):
        if token.type == "tr_open" and token.map:
            lines.append((token.map[0] + 1, []))
        elif token.type == "inline" and lines:
            lines[-1][1].append(regex.sub(r"^(\*\*|__)(.*)\1$", r"\2", regex.sub(r"<br ?/?>", "\n", token.content)))
        elif token.type == "inline" and in_heading and token.content.casefold() not in ("rubric", "criteria"):
            title = token.content
        elif token.type == "table_close":
            yield Table(_rows(lines), title)
            lines = []
        in_heading = token.type == "heading_open" and (token.tag == "h1" or not title)


def _rows(lines: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    rows = []
    for number, line in lines:
        if number > _MOST_LINES:
            raise TooLarge(_TOO_LARGE)
        if cells := _trimmed(line) if any(line) else ():
            rows.append(Row(number, cells))
        if len(rows) > MOST_ROWS or len(cells) > MOST_COLUMNS:
            raise TooLarge(_TOO_LARGE)
    return rows


def _trimmed(line: Sequence[str]) -> tuple[str, ...]:
    cells = [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in map(str.strip, line)]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    out = io.StringIO()
    cells = (["" if value is None else str(value) for value in row] for row in rows)
    csv.writer(out).writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in cells)
    return out.getvalue().encode("utf-8-sig")
