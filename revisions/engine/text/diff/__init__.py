"""What changed between two texts, as an editor would mark it. Any choice of the changes can be made."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from revisions.engine.text.diff.acts import together
from revisions.engine.text.diff.lines import compare_lines
from revisions.engine.text.diff.words import Gap, compare_words
from revisions.engine.text.edits import Edit
from revisions.engine.text.prose import Span


class Hunk(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int
    change: int
    """Counts from 1. The halves of one act, such as a move, are hunks of one change."""
    moved: bool = False

    @property
    def old(self) -> Span:
        return Span(self.old_start, self.old_end)

    @property
    def new(self) -> Span:
        return Span(self.new_start, self.new_end)

    @property
    def undone(self) -> "Hunk":
        """From the new text to the old."""
        return Hunk(*self.new, *self.old, self.change, self.moved)


class Segment(NamedTuple):
    op: Literal["equal", "delete", "insert"]
    text: str


def hunks(old: str, new: str) -> list[Hunk]:
    """In the order of both texts. What lies between them is the same in both."""
    gaps, moves = compare_lines(old, new)
    firsts = _firsts(old, new, gaps, moves)
    if (closer := _compared_across(old, new, gaps, firsts, moves)) != gaps:
        gaps, firsts = closer, _firsts(old, new, closer, moves)
    numbers: dict[int, int] = {}
    return [
        Hunk(*gap, numbers.setdefault(first, len(numbers) + 1), gap in moves)
        for gap, first in zip(gaps, firsts, strict=True)
    ]


def _firsts(old: str, new: str, gaps: list[Gap], moves: dict[Gap, int]) -> list[int]:
    """For each gap, the place of the first that belongs to the same change."""
    halves, firsts = defaultdict[int, list[int]](list), list(range(len(gaps)))
    for index, gap in enumerate(gaps):
        if gap in moves:
            halves[moves[gap]] += _with_its_break(old, new, gaps, index)

    def first(index: int) -> int:
        while firsts[index] != index:
            firsts[index] = firsts[firsts[index]]
            index = firsts[index]
        return index

    for group in (*halves.values(), *together(old, new, gaps)):
        roots = {first(index) for index in group}
        least = min(roots, default=0)
        for root in roots:
            firsts[root] = least
    return [first(index) for index in range(len(gaps))]


def _with_its_break(old: str, new: str, gaps: list[Gap], index: int) -> list[int]:
    """A moved paragraph, and the gaps beside it that hold what keeps its neighbours apart."""

    def text(gap: Gap) -> str:
        return old[gap[0] : gap[1]] + new[gap[2] : gap[3]]

    gap = gaps[index]
    is_bare = text(gap) == text(gap).strip("\r\n")  # As a text's last paragraph is.
    beside = (
        n for n in (index - 1, index + 1) if 0 <= n < len(gaps) and (gaps[n][1] == gap[0] or gaps[n][0] == gap[1])
    )
    return [index, *(n for n in beside if is_bare or text(gaps[n]).isspace())]


def _compared_across(old: str, new: str, gaps: list[Gap], firsts: list[int], moves: dict[Gap, int]) -> list[Gap]:
    """Paragraphs that were joined or split look like words leaving one for its neighbour. Only the break changed."""
    closer, index = [], 0
    while index < len(gaps):
        gap, index = gaps[index], index + 1
        following = gaps[index] if index < len(gaps) else None
        paired = following and firsts[index - 1] == firsts[index] and gap not in moves and following not in moves
        if following and paired and not old[gap[1] : following[0]].strip():
            closer += compare_words(old, new, (gap[0], following[1], gap[2], following[3]))
            index += 1
        else:
            closer.append(gap)
    return closer


def diff(old: str, new: str) -> list[Segment]:
    segments, position = [], 0
    for start, end, new_start, new_end, _, _ in hunks(old, new):
        segments += [("equal", old[position:start]), ("delete", old[start:end]), ("insert", new[new_start:new_end])]
        position = end
    return [Segment._make(segment) for segment in (*segments, ("equal", old[position:])) if segment[1]]


def as_edits(new: str, chosen: Iterable[Hunk]) -> list[Edit]:
    return [Edit(start=hunk.old_start, end=hunk.old_end, text=new[hunk.new_start : hunk.new_end]) for hunk in chosen]


def leaving(new: str, found: Iterable[Hunk], left: Collection[int]) -> list[Edit]:
    """Edits of the old text that make every change but these."""
    return as_edits(new, (hunk for hunk in found if hunk.change not in left))


def carried(span: Span, found: Sequence[Hunk]) -> Span:
    """Where a place in the old text is in the new. An end that a change touches takes the change in."""
    ends = []
    for position in span:
        index = bisect_left(found, position, key=lambda hunk: hunk.old_end)
        if index < len(found) and found[index].old_start <= position:
            ends.append(found[index].new)
        else:
            shift = found[index - 1].new_end - found[index - 1].old_end if index else 0
            ends.append(Span(position + shift, position + shift))
    return Span(ends[0].start, ends[1].end)
