"""Finds the gaps that are halves of one act, such as a sentence leaving one place and arriving at another.

Taking one half and leaving the other would drop or double what both texts have, so they are one change.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from revisions.engine.text.diff.lines import as_they_were
from revisions.engine.text.diff.words import Gap
from revisions.engine.text.prose import Span

_MARKS = r"[ \t>]{0,40}(?:[-*+•] |\d{1,9}[.)] |#{1,6} )"
# A line break inside a paragraph ends nothing, since a text may be wrapped by hand.
_BREAKS = rf"(?<=[。！？])[」』”]?\s*+|(?<=\n)(?:[ \t\r]*+\n\s*+|(?={_MARKS}|\|))"
# Wherever a sentence may end. Beginning with one class of characters makes the search several times faster.
_END = re.compile(rf"[.!?…。！？\n](?:(?<=[.!?…])\S{{0,40}}+(?:\s»)?+\s++|{_BREAKS})")
# Where one surely does. A stop after a number, a short name or a word with no vowel may be an abbreviation's.
_SURE_END = regex.compile(
    r"[.!?…。！？\n](?:(?<=[.!?…])(?<!(?:\d|\b\p{Lu}\p{L}{0,3}|\b\p{L}|\b[b-df-hj-np-tv-xz]{2,4})\.)"
    rf"(?:\[\^[^\]\s]{{1,40}}\]|[^\s\p{{L}}\d]){{0,6}}+(?:\s»)?+\s++(?![\p{{Ll}}\d])|{_BREAKS})"
)
_LINE_END = re.compile(r"\n\s*+")
_OPENING = re.compile(rf"{_MARKS}|[ \t>]+")
_TABLE = re.compile(
    r"(?m)^(?P<header>[^\n|]*+\|.*+)\n(?=[^\n|]*+\|)(?P<rule>[ \t>|:]*+-[ \t|:\r-]*+)$(?:\n[^\n|]*+\|.*+)*+"
)
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_SHORTEST = 3


def sentences(text: str) -> list[Span]:
    """Headings, items and rows count too. Where an end is in doubt, as in "Jan. 5", two may be taken for one."""
    return [
        span
        for start, end in pairwise(_edges(text, _SURE_END))
        if (span := _trimmed(text, start, end)).end > span.start
    ]


def _edges(text: str, end: re.Pattern[str] | regex.Pattern[str]) -> list[int]:
    return [0, *(found.end() for found in end.finditer(text)), len(text)]


def _trimmed(text: str, start: int, end: int) -> Span:
    return Span(start, start + len(text[start:end].rstrip()))


def together(old: str, new: str, gaps: list[Gap]) -> Iterator[list[int]]:
    """Lists of gaps, by their places in `gaps`, that stand or fall as one."""
    if len(gaps) < 2:
        return
    before, after = _Side(old, [Span(*gap[:2]) for gap in gaps]), _Side(new, [Span(*gap[2:]) for gap in gaps])
    for end in (_END, _LINE_END):
        yield from _displaced(before, after, end)
    yield from _columns(before, after)
    yield from _columns(after, before)


class _Side:
    def __init__(self, text: str, gaps: list[Span]) -> None:
        self.text, self.gaps = text, gaps
        self._starts, self._ends = [gap.start for gap in gaps], [gap.end for gap in gaps]

    def gaps_in(self, span: Span) -> range:
        return range(bisect_right(self._ends, span.start), bisect_left(self._starts, span.end))

    def gaps_at(self, span: Span) -> range:
        """Also those that only touch it."""
        return range(bisect_left(self._ends, span.start), bisect_right(self._starts, span.end))

    def changed(self, end: re.Pattern[str]) -> list[tuple[str, range]]:
        """The wording of each sentence or line that has gaps in it, and those."""
        edges, found = _edges(self.text, end), []
        touched = (range(bisect_right(edges, a) - 1, min(bisect_right(edges, b), len(edges) - 1)) for a, b in self.gaps)
        for index in dict.fromkeys(index for indices in touched for index in indices):
            start, stop = _trimmed(self.text, edges[index], edges[index + 1])
            start = marks.end() if (marks := _OPENING.match(self.text, start, stop)) else start
            if stop - start >= _SHORTEST and (inside := self.gaps_in(Span(start, stop))):
                found.append((" ".join(self.text[start:stop].split()), inside))
        return found


def _displaced(before: _Side, after: _Side, end: re.Pattern[str]) -> Iterable[list[int]]:
    olds, news = before.changed(end), after.changed(end)
    had, groups = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for wording, gaps in olds:
        had[wording] += gaps
    for original, (wording, gaps) in zip(as_they_were(list(had), [one for one, _ in news]), news, strict=True):
        # One that was edited where it stands has the same gaps in both texts, and those stay changes of their own.
        if original in had and (original == wording or set(gaps).isdisjoint(had[original])):
            groups[original] += gaps
    return ([*had[wording], *gaps] for wording, gaps in groups.items())


def _columns(one: _Side, other: _Side) -> Iterator[list[int]]:
    """A column that comes, goes or moves does so in every row."""
    for table in _TABLE.finditer(one.text) if "|" in one.text else ():
        if not (in_header := one.gaps_at(Span(*table.span("header")))):
            continue
        gaps, cells = one.gaps_at(Span(*table.span())), _cells(table["header"])
        inside = max(other.gaps[in_header[0]].start, other.gaps[in_header[0]].end - 1)
        line_end = other.text.find("\n", inside)
        others = _cells(other.text[other.text.rfind("\n", 0, inside) + 1 : line_end if line_end >= 0 else None])
        if [cell for cell in cells if cell in others] != [cell for cell in others if cell in cells]:
            yield list(gaps)
        elif _widens(one, other, *in_header):
            in_the_head = one.gaps_at(Span(table.start(), table.end("rule")))
            yield [gap for gap in gaps if gap in in_the_head or _widens(one, other, gap)]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_EDGE.split(row.strip().strip("|"))]


def _widens(one: _Side, other: _Side, *gaps: int) -> bool:
    had, has = (sum(len(_CELL_EDGE.findall(side.text, *side.gaps[gap])) for gap in gaps) for side in (one, other))
    return had != has
