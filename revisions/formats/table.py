"""Tables in and out: CSV, TSV, XLSX and Markdown. What the columns mean is for the caller to say."""

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import count
from pathlib import PurePath
from typing import NamedTuple

import regex

from revisions.engine.layout import MARKDOWN
from revisions.engine.refusals import Invalid, Refusal, TooLarge
from revisions.formats.imported import MAX_FILE_BYTES
from revisions.formats.packages import refuse_unless_safe_to_unpack
from revisions.formats.text_file import decoded

ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".md")
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 5000, 100, 20
# A title, a date and a blank line or two may stand above the header.
HEADER_WITHIN = 20
# A spreadsheet would run a cell that starts so as a formula. Behind an apostrophe, it stays text.
_FORMULA = regex.compile(r"(?![+-]\d+(?:\.\d+)?\Z)'*\s*[=+\-@]")
_FOOTER = regex.compile(r"(?:grand )?total(?: points| weight)?:?|```|[-=: ]{3,}", regex.I)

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
        """The cells as column names: "Must-have " is "must have"."""
        return [" ".join(regex.findall(r"[^\W_]+", cell[:200].casefold())) for cell in self.cells]

    def column(self, *names: str) -> int | None:
        """The first of these that the row has."""
        labels = self.labels
        for name in names:
            if labels.count(name) > 1:
                raise Invalid(f"{self}: two columns are called “{name}”. Rename or delete one.")
            if name in labels:
                return labels.index(name)
        return None


@dataclass
class Table:
    rows: list[Row]
    """Without the empty ones."""
    title: str = ""
    above: list[Row] = field(default_factory=list)
    header: Row = field(default_factory=lambda: Row(0, ()))


def read_tables(name: str, data: bytes, is_header: Callable[[Row], bool]) -> list[Table]:
    """Those of a file's tables that have a header which the caller knows."""
    ending = PurePath(name).suffix.lower()
    if ending not in ENDINGS:
        raise Invalid(f"{name} is a kind of file that can't be read as a table. Save it as .xlsx or .csv.")
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than the limit of 20 MB. Split it into parts.")
    if ending == ".xlsx":
        return _headed(_sheets(name, data), is_header)
    text = decoded(name, data)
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
            found.append(Table(body, table.title, table.rows[:at], header))
    return found


def _is_a_footer(row: Row) -> bool:
    """A sum, or the end of a code block that the table was copied from."""
    first, *rest = filter(None, row.cells)
    return bool(_FOOTER.fullmatch(first)) and not any(regex.search(r"\p{L}{7}", cell) for cell in rest)


def _head(text: str, mark: str) -> list[Row]:
    lines = zip(
        range(1, 5 * HEADER_WITHIN), csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True), strict=False
    )
    return [Row(number, cells) for number, line in lines if (cells := _trimmed(line))]


def _separated(text: str, mark: str) -> Iterator[tuple[int, Sequence[str]]]:
    """A cell may open with a quotation that isn't all of it. Such a row is one line, and is taken as it was typed."""
    lines, start = list(io.StringIO(text)), 0
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                advice = "Close it, or write one inside a cell twice."
                raise Invalid(
                    f"Row {number} has a quotation mark that is left open or out of place. {advice}"
                ) from None
            yield number, lines[start].split(mark)
        start = reader.line_num


def _sheets(name: str, data: bytes) -> list[Table]:
    """Streamed, since a reader that lays out the whole grid runs out of memory on one far-off cell."""
    import openpyxl  # noqa: PLC0415  With NumPy it takes 20 MB, and few processes read a workbook.

    try:
        refuse_unless_safe_to_unpack(data, name)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:MOST_SHEETS]
            tables = []
            for sheet in sheets:
                lines = sheet.iter_rows(1, 4 * MOST_ROWS, 1, MOST_COLUMNS + 1)
                shown = ([_shown(cell.value, cell.number_format) for cell in line] for line in lines)
                title = "" if regex.fullmatch(r"\p{L}+ ?\d+|Sheet", sheet.title) else sheet.title
                tables.append(Table(_rows(enumerate(shown, 1)), title))
            return tables
    except Refusal:
        raise
    except Exception:  # A damaged file fails in the zip, the XML or the workbook, each in ways of its own.
        raise Invalid(f"{name} is damaged, or isn't an Excel file. Open it and save it as .xlsx or .csv.") from None


def _shown(value: object, format: str | None) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.10g}%" if "%" in (format or "") else f"{value:.15g}"
    return "" if value is None else str(value)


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
        if cells := _trimmed(line):
            rows.append(Row(number, cells))
        if len(rows) > MOST_ROWS or len(cells) > MOST_COLUMNS:
            raise TooLarge(f"The table has over {MOST_ROWS:,} rows or {MOST_COLUMNS} columns. Split it into parts.")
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
