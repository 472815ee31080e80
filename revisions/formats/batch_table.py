"""A batch's rows from a table. A bad row says why, and doesn't stop the others."""

import csv
from dataclasses import dataclass

from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.base.refusals import Invalid, Refusal, TooLarge
from revisions.engine.base.values import UNSTORABLE, valid_remark, valid_text
from revisions.formats.table import Row, read_tables

MOST_ROWS = 1000
_COLUMNS = {
    "task": ("task", "tasks", "prompt", "instruction", "instructions"),
    "draft": ("draft", "drafts", "text"),
    "material": ("material", "facts"),
    "title": ("title",),
}


@dataclass(frozen=True)
class Work:
    number: int
    title: str
    texts: dict[str, str]
    cells: list[str]
    error: str


@dataclass(frozen=True)
class BatchTable:
    columns: list[str]
    """The others, which are carried into the results."""
    rows: list[Work]
    losses: tuple[str, ...] = ()


def read_batch(name: str, data: bytes, task: str = "", material_columns: str = "") -> BatchTable:
    """`task` is for the rows that have none. `material_columns` names others to write from, with commas between."""
    names = next(csv.reader([" ".join(material_columns.split())], skipinitialspace=True))
    named = Row(0, tuple(filter(str.strip, names)))
    known = {label for labels in _COLUMNS.values() for label in labels} - {"title"} | set(named.labels)
    tables = [table for table in read_tables(name, data, lambda row: bool(known & set(row.labels))) if table.rows]
    if not tables:
        lack = f"{name} has no rows under a header with a column called Task, Draft or Facts."
        raise Invalid(f"{lack}{_its_columns(name, data)} Rename a column, or name those to write from.")
    if tables[1:]:
        raise Invalid(f"{name} has {len(tables)} tables of tasks or drafts. Keep one in each file.")
    header, rows = tables[0].header, tables[0].rows
    if len(rows) > MOST_ROWS:
        raise TooLarge(f"{name} has {len(rows):,} rows; the limit is {MOST_ROWS:,}. Split it into parts.")
    at = {part: header.column(*labels) for part, labels in _COLUMNS.items()}
    if at["task"] is None and not task.strip():
        raise Invalid(f"{name} has no column called Task. Add one, or give a task for all of its rows.")
    given = {header.column(label): cell.strip() for label, cell in zip(named.labels, named.cells, strict=True)}
    if None in given:
        raise Invalid(f"{name} has no column called “{given[None]}”.")
    others = [column for column, label in enumerate(header.cells) if column not in at.values() and label]
    columns = [UNSTORABLE.sub("", header.cell(column)) for column in others]
    more = {column: header.cell(column) for column in others if column in given}
    return BatchTable(
        columns, [_work(row, len(header.cells), at, more, others, task) for row in rows], tables[0].losses
    )


def _its_columns(name: str, data: bytes) -> str:
    for table in read_tables(name, data, lambda row: all(row.cells[:2]) and len(row.cells) > 1):
        return f" Its columns seem to be {listed((quoted(cell, 40) for cell in table.header.cells if cell), 12)}."
    return ""


def _work(row: Row, width: int, at: dict[str, int | None], more: dict[int, str], others: list[int], task: str) -> Work:
    texts = {part: row.cell(at[part]) for part in ("task", "draft", "material")}
    labelled = (f"{label}: {row.cell(column)}" for column, label in more.items() if row.cell(column))
    texts["material"] = "\n".join(filter(None, [texts["material"], *labelled]))
    cells = [UNSTORABLE.sub("", row.cell(column)) for column in others]
    try:
        if len(row.cells) > width:
            raise Invalid("It has more cells than the header. Put quotation marks around a cell with a separator.")
        if not any(texts.values()):
            raise Invalid("It has no task, draft or facts.")
        valid_text(texts["task"] or task, "task")
        for part, called in (("draft", "draft"), ("material", "list of facts")):
            valid_text(texts[part], called, required=False)
        return Work(
            row.number, valid_remark(row.cell(at["title"]), "title", required=False, most=200), texts, cells, ""
        )
    except Refusal as refusal:
        return Work(row.number, UNSTORABLE.sub("", row.cell(at["title"])[:200]), {}, cells, str(refusal))
