"""Reads an Excel file's cells as they are shown."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import islice
from typing import NamedTuple

import regex
from babel.numbers import format_decimal

from revisions.engine.base.refusals import Invalid, Refusal
from revisions.formats.packages import refuse_unless_safe_to_unpack

_MERGED = regex.compile(rb"""<(?:\w+:)?mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
_MOST_MERGED = 5000
# In a number's format: quoted text, an escaped sign, a currency, what only colours or pads it, digits, or a sign.
_FORMAT = regex.compile(
    r'"(?P<text>[^"]*)"|\\(?P<text>.)|\[\$(?P<text>[^\]-]*)[^\]]*\]|\[\p{L}[^\]]*\]|[_*].'
    r"|(?P<digits>(?:[#0?][#0?,]*(?<!,))?\.[#0?]+|[#0?][#0?,]*(?<!,))|(?P<text>[-+()%: \p{Sc}])|(?P<other>.)"
)
_SECTION = regex.compile(r'(?:"[^"]*"|\\.|[^;])+')


class Sheet(NamedTuple):
    title: str
    lines: list[list[str]]
    merged: list[tuple[int, int, int]]
    """The first row, the last row and the column of each cell that spans rows."""


def read_workbook(name: str, data: bytes, sheets: int, rows: int, columns: int) -> Iterator[Sheet]:
    """Streamed, since a reader that lays out the whole grid runs out of memory on one far-off cell."""
    import openpyxl  # noqa: PLC0415  With NumPy it takes 20 MB, and few processes read a workbook.
    from openpyxl.utils import column_index_from_string  # noqa: PLC0415

    try:
        refuse_unless_safe_to_unpack(data, name)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:sheets]:
                lines = [
                    [_shown(cell.value, cell.number_format) for cell in line]
                    for line in sheet.iter_rows(1, rows, 1, columns)
                ]
                # A streamed sheet doesn't say which of its cells are merged.
                source = zipfile.ZipFile(io.BytesIO(data)).read(sheet._worksheet_path)  # type: ignore[attr-defined]
                merged = [
                    (int(found[2]), int(found[3]), column_index_from_string(found[1].decode()) - 1)
                    for found in islice(_MERGED.finditer(source), _MOST_MERGED)
                ]
                yield Sheet(sheet.title, lines, [one for one in merged if one[0] < one[1]])
    except Refusal:
        raise
    except Exception:  # A damaged file fails in the zip, the XML or the workbook, each in ways of its own.
        raise Invalid(f"{name} is damaged, or isn't an Excel file. Open it and save it as .xlsx or .csv.") from None


def _shown(value: object, format: str | None) -> str:
    if isinstance(value, datetime) and value.time() == time():
        has_a_day = not format or "d" in regex.sub(r"\[.*?\]", "", format.lower())
        return value.date().isoformat() if has_a_day else f"{value:%Y-%m}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(value, datetime | time) and not value.second:
        return value.isoformat(timespec="minutes").replace("T", " ")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _formatted(Decimal(f"{value:.15g}"), format or "") or f"{value:.15g}"
    return "" if value is None else str(value)


def _formatted(number: Decimal, format: str) -> str:
    """Empty for a format that says nothing, or more than this knows: fractions, exponents, conditions."""
    sections = _SECTION.findall(format[:255]) or [""]
    # One that is only red would lose its sign with its colour.
    has_its_own_sign = (
        number < 0 and len(sections) > 1 and bool(regex.search(r"[-(]", regex.sub(r"\[.*?\]|_.", "", sections[1])))
    )
    parts = list(_FORMAT.finditer(sections[has_its_own_sign]))
    slots = [part["digits"].replace("?", "#") for part in parts if part["digits"]]
    if not slots or any(part["other"] for part in parts) or abs(number) >= 10**15:
        return ""
    size = abs(number) * (100 if any(part[0] == "%" for part in parts) else 1)
    if len(slots) == 1:
        places = Decimal(1).scaleb(-min(len(slots[0].partition(".")[2]), 10))
        filled = [format_decimal(size.quantize(places, ROUND_HALF_UP), f"#{slots[0]}", locale="en")]
    else:  # As a telephone number is laid out, from the right.
        digits, filled = f"{size.quantize(1, ROUND_HALF_UP):f}".zfill("".join(slots).count("0")), []
        for slot in slots[:0:-1]:
            digits, filled = digits[: -len(slot)], [digits[-len(slot) :], *filled]
        filled.insert(0, digits)
    shown = "".join(filled.pop(0) if part["digits"] else part["text"] or "" for part in parts).strip()
    return f"-{shown}" if number < 0 and not has_its_own_sign else shown
