"""Rubrics from tables: a plain one, one with a column for each level, and Canvas's and Google Classroom's."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest
from math import isclose
from typing import Any

import regex
from pydantic import ValidationError

from revisions.engine.base.phrasing import clipped, listed, quoted
from revisions.engine.base.refusals import Invalid, problems
from revisions.engine.base.values import MAX_CRITERIA
from revisions.engine.language.limits import UNITS, figure_in, may_qualify, names_a_part
from revisions.engine.rubrics.check_phrases import check_fields
from revisions.engine.rubrics.criteria_lines import is_about_a_part, read_line
from revisions.engine.rubrics.rubric import Criterion, Rubric, build_rubric, refuse_unless_few_enough
from revisions.formats.rubric_columns import HEADINGS, NUMBER, Answers, Columns, Question, columns_of
from revisions.formats.table import Row, Table, is_a_total, read_tables, write_csv

Fields = dict[str, Any]

MOST_RUBRICS = 50
# Checks that are about a part by their nature.
_OF_PARTS = ("title", "headings", "starts_with", "ends_with", "postscript", "keeps_facts")
_YES = ("yes", "y", "true", "x", "1", "must", "✓", "sí", "si", "ja", "oui", "是")
_NO = ("", "no", "n", "false", "0", "-", "nein", "non", "否")


@dataclass(frozen=True)
class ReadRubric:
    rubric: Rubric
    remarks: list[str] = field(default_factory=list)
    """What was assumed, or left out."""
    questions: list[Question] = field(default_factory=list)

    def if_sure(self, remedy: str) -> "ReadRubric":
        if unsure := [quoted(question.column) for question in self.questions if question.is_open]:
            raise Invalid(
                f"The figures under {listed(unsure)} may or may not be weights. {remedy}", code="invalid_rubric"
            )
        return self


def read_rubric_tables(name: str, data: bytes, default_name: str, answers: Answers) -> list[ReadRubric]:
    found = [
        replace(one, remarks=[*table.losses, *one.remarks])
        for table in read_tables(name, data, _is_header)
        for one in _rubrics_in(table, default_name, answers)
    ]
    if not found:
        raise Invalid(
            "It has no table of criteria. The header needs a column called Criterion, and may have Description, "
            "Weight and a column for each level."
        )
    if len(found) > MOST_RUBRICS:
        raise Invalid(f"It has {len(found):,} rubrics; the limit is {MOST_RUBRICS} at once.")
    return found


def write_rubric_table(rubric: Rubric) -> bytes:
    rows: list[list[object]] = [["Criterion", "Description", "Weight", "Must-have", "Check", "Levels", "Key"]]
    for c in rubric.criteria:
        check = c.check.model_dump_json(exclude_none=True) if c.check else ""
        levels = json.dumps([dict(level) for level in c.levels], ensure_ascii=False) if c.levels else ""
        rows.append([c.name, c.description, f"{c.weight:.10g}", "yes" if c.must else "no", check, levels, c.key])
    return write_csv(rows)


def _is_header(row: Row) -> bool:
    return _is_classrooms(row) or any(label in HEADINGS["name"] for label in row.labels)


def _is_classrooms(row: Row) -> bool:
    return row.labels == ["v1 0 s"]


def _rubrics_in(table: Table, default_name: str, answers: Answers) -> Iterator[ReadRubric]:
    title = table.title or default_name
    if _is_classrooms(table.header):
        yield _built(title, list(_classroom(table.rows)), [])
    elif "rating name" in table.header.labels:
        yield from _canvas(table, title)
    elif table.rows:
        titles = [row.cells[0] for row in table.above if len(row.cells) == 1 and not row.cells[0].startswith("sep=")]
        yield _plain(table, titles[0].lstrip("# ") if titles else title, answers)


def _built(name: str, criteria: list[tuple[Row, Fields]], remarks: list[str]) -> ReadRubric:
    refuse_unless_few_enough(len(criteria))
    made: dict[str, tuple[Row, Criterion]] = {}
    for row, fields in criteria:
        try:
            criterion = Criterion.model_validate(fields)
        except ValidationError as error:
            location, message = problems(error)[0]
            raise Invalid(f"{row}, {location[0]}: {message}.") from None
        first, twin = made.setdefault(criterion.name.casefold(), (row, criterion))
        if twin != criterion:
            raise Invalid(f"Rows {first.number} and {row.number} are both called {quoted(twin.name)}. Rename one.")
    rubric = build_rubric({"name": clipped(name, 200) or "Criteria", "criteria": [c for _, c in made.values()]})
    return ReadRubric(rubric, remarks)


def _plain(table: Table, title: str, answers: Answers) -> ReadRubric:
    table, totals = _without_totals(table, columns_of(table, answers))
    header, columns, criteria = table.header, columns_of(table, answers), list[tuple[Row, Fields]]()
    at, remarks = columns.at, [f"{row} is taken for a sum, and left out." for row in totals]
    if columns.left_out:
        remarks.append(f"Left out: {listed(quoted(header.cell(column)) for column in columns.left_out)}.")
    remarks += [
        f"{quoted(q.column)} is taken for the description." for q in columns.questions if q.meaning == "description"
    ]
    lines = [f"{row.cell(at['name'])}: {row.cell(at['description'])}" for row in table.rows[: MAX_CRITERIA + 1]]
    for row in table.rows:
        name = _unwrapped(row.cell(at["name"]))
        if len(row.cells) > len(header.cells):
            raise Invalid(f"{row} has more cells than the header. Put quotation marks around a cell with a separator.")
        if not name and (not columns.levels or len(table.rows) > 1):
            raise Invalid(f"{row} has no name under {quoted(header.cell(at['name']))}.")
        remarks += [] if name else ["The one criterion had no name, and is called “Overall”."]
        ratings = [_rating(row, rating) for rating in columns.ratings]
        fields = _scored(row, name or "Overall", row.cell(at["description"]), ratings) | {"key": row.cell(at["key"])}
        fields["levels"] += _json(row, at["levels"]) or [
            {"name": _unwrapped(header.cell(n)), "description": row.cell(n)} for n in columns.levels if row.cell(n)
        ]
        if check := row.cell(at["check"]):
            fields["check"] = _json(row, at["check"]) if check.startswith("{") else check_fields(check)
            if not fields["check"]:
                raise Invalid(f"{row}: code can't check {quoted(check)}. Leave that cell empty, and a model judges it.")
        elif at["check"] is None and not fields["levels"]:
            line = _as_a_check(row.cell(at["name"]), fields["description"], lines)
            fields |= {"check": line.check, "must": line.must} if line else {}
        if at["must"] is not None:
            fields["must"] = _yes_or_no(row, row.cell(at["must"]))
        criteria.append((row, {**fields, "weight": _number(row, row.cell(at["weight"]), default=fields["weight"])}))
    return replace(_built(title, criteria, remarks), questions=columns.questions)


def _without_totals(table: Table, columns: Columns) -> tuple[Table, list[Row]]:
    """A row called "Total" is a criterion only if it has a weight of its own, which isn't the sum of the others."""
    weights = {row: NUMBER.fullmatch(row.cell(columns.at["weight"])) for row in table.rows}
    given = {row: float(found[1].replace(",", ".")) for row, found in weights.items() if found}
    named = (row for row in table.rows if is_a_total(row.cell(columns.at["name"])))
    totals = [row for row in named if row not in given or isclose(2 * given[row], sum(given.values()))]
    return replace(table, rows=[row for row in table.rows if row not in totals]), totals


def _unwrapped(cell: str) -> str:
    """A name is one line, however it was wrapped to fit its column."""
    return " ".join(cell.split())


def _rating(row: Row, columns: dict[str, int]) -> tuple[str, str, str]:
    name, short, long, points = (
        row.cell(columns.get(n)) for n in ("name", "description", "long description", "points")
    )
    # Where there is no column of names, Canvas's "description" is the name.
    return (name, long or short, points) if "name" in columns or len(short) > 60 else (short, long, points)


def _as_a_check(name: str, description: str, lines: list[str]) -> Criterion | None:
    """As if "Word limit: 250 words" had been typed. A row's name says what its limit is on, so "Title" makes none."""
    whole = f"{name}: {description}"
    if len(whole) > 300 or is_about_a_part(whole, lines):
        return None
    for line in (whole, description, name):
        if not (fields := check_fields(line)):
            continue
        is_a_count = fields["kind"] in UNITS and figure_in(line)
        if (line == description and (is_a_count or (names_a_part(name) and fields["kind"] not in _OF_PARTS))) or (
            line == name and is_a_count and may_qualify(description)
        ):
            return None
        return read_line(line)[0]
    return None


def _canvas(table: Table, title: str) -> Iterator[ReadRubric]:
    header = table.header
    rubric, name, description = (
        header.column(*names) for names in (["rubric name"], HEADINGS["name"], HEADINGS["description"])
    )
    ratings = [
        [column for column, label in enumerate(header.labels) if label == f"rating {part}"]
        for part in ("name", "description", "points")
    ]
    # Canvas lets a row have more ratings than the header has columns for.
    widest = max(len(row.cells) for row in (header, *table.rows))
    for offset, columns in enumerate(ratings):
        columns += range(len(header.cells) + offset, widest, 3)
    grouped: dict[str, list[tuple[Row, Fields]]] = {}
    current = title
    for row in table.rows:
        levels = [tuple(map(row.cell, columns)) for columns in zip_longest(*ratings)]
        current = row.cell(rubric) or current
        grouped.setdefault(current, []).append((row, _scored(row, row.cell(name), row.cell(description), levels)))
    yield from (_built(called, criteria, []) for called, criteria in grouped.items())


def _classroom(rows: list[Row]) -> Iterator[tuple[Row, Fields]]:
    """A name and a description start in the first column; points, levels and their texts in the second."""
    groups = [list(group) for _, group in groupby(rows, key=lambda row: bool(row.cells[0]))]
    for heading, scale in zip_longest(groups[::2], groups[1::2], fillvalue=list[Row]()):
        if len(heading) > 2 or len(scale) > 3 or not heading[0].cells[0]:
            raise Invalid(f"{heading[0]} doesn't start a criterion as Google Classroom lays one out.")
        lines = [row.cells[1:] for row in scale]
        scored = bool(lines) and all(NUMBER.fullmatch(cell) for cell in lines[0] if cell)
        points, titles, texts = (*lines, (), ())[:3] if scored else ((), *lines, (), ())[:3]
        levels = list(zip_longest(titles, texts, points, fillvalue=""))
        description = heading[1].cells[0] if heading[1:] else ""
        yield heading[0], _scored(scale[0] if scale else heading[0], heading[0].cells[0], description, levels)


def _scored(row: Row, name: str, description: str, levels: Sequence[tuple[str, ...]]) -> Fields:
    """Levels are a title, a description and points. The most points that a criterion can earn are its weight."""
    return {
        "name": _unwrapped(name),
        "description": description,
        "weight": max((_number(row, points, default=0) for *_, points in levels), default=0) or 1,
        "levels": [
            {"name": _unwrapped(title) or f"{points or number} points", "description": text}
            for number, (title, text, points) in enumerate(levels, 1)
            if title or text
        ],
    }


def _number(row: Row, cell: str, *, default: float) -> float:
    if not cell:
        return default
    cell = unicodedata.normalize("NFKC", cell)  # A Chinese keyboard types "２．５".
    if regex.match(r"[1-9]\d{0,2},\d{3}(?!\d)", cell):
        raise Invalid(f"{row}: {quoted(cell)} could be a decimal or thousands. Write it without the comma.")
    if not (found := NUMBER.fullmatch(" ".join(cell.split()))):
        raise Invalid(f"{row}: {quoted(cell)} should be a number above 0, such as 2 or 25%.")
    return float(found[1].replace(",", ".") + (found[2] or ""))


def _yes_or_no(row: Row, cell: str) -> bool:
    if cell.casefold() not in (*_YES, *_NO):
        raise Invalid(f"{row}: {quoted(cell)} should be yes or no.")
    return cell.casefold() in _YES


def _json(row: Row, column: int | None) -> Any:
    try:
        return json.loads(row.cell(column) or "null")
    except (ValueError, RecursionError):
        raise Invalid(f"{row}: {quoted(row.cell(column))} isn't valid JSON.") from None
