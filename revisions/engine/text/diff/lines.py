"""Pairs the paragraphs of two texts, finds those that moved, and leaves the rest to be compared word by word."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby

from rapidfuzz import fuzz, process

from revisions.engine.text.diff.matching import shared_runs
from revisions.engine.text.diff.words import Gap, compare_words

_BREAK = re.compile(r"(\n\s*\n|\n)")
# Out of 100: this alike, two paragraphs are the same one, edited.
_ALIKE = 70
# Shorter lines recur by chance, and longer ones take too long to score.
_SHORTEST, _LONGEST = 20, 5000
_MOST_SCORED = 900
_EDGE = 24


class _Lines:
    def __init__(self, text: str) -> None:
        pieces = _BREAK.split(text)
        edges = [0, *accumulate(map(len, pieces))]
        self.text, self.starts, self.ends = text, edges[::2], edges[1::2]
        if "\r" in text:
            self.ends = [end - piece.endswith("\r") for end, piece in zip(self.ends, pieces[::2], strict=True)]
            pieces = [piece.removesuffix("\r") for piece in pieces]
        self.lines = pieces[::2]
        self.moved: dict[int, int] = {}
        """By line: which move it is part of."""


def compare_lines(old: str, new: str) -> tuple[list[Gap], dict[Gap, int]]:
    """Every gap; and for the two halves of each move, a number that they share."""
    a, b = _Lines(old), _Lines(new)
    originals = as_they_were(a.lines, b.lines)
    runs = list(shared_runs(a.lines, originals))
    _find_moves(a, b, originals, runs)
    gaps: list[Gap] = []
    moves: dict[Gap, int] = {}
    i = j = at_a = at_b = 0
    for x, y, size in runs:
        between = (at_a, a.starts[x], at_b, b.starts[y]) if size else (at_a, len(old), at_b, len(new))
        if any(line in a.moved for line in range(i, x)) or any(line in b.moved for line in range(j, y)):
            gaps += _with_moves(a, b, range(i, x), range(j, y), between, moves)
        else:
            gaps += _without_moves(old, new, between)
        for i, j in zip(range(x, x + size), range(y, y + size), strict=True):
            if i > x and old[at_a : a.starts[i]] != new[at_b : b.starts[j]]:
                gaps.append((at_a, a.starts[i], at_b, b.starts[j]))
            at_a, at_b = a.ends[i], b.ends[j]
            if a.lines[i] != b.lines[j]:
                gaps += compare_words(old, new, (a.starts[i], at_a, b.starts[j], at_b))
        i, j = x + size, y + size
    return gaps, moves


def as_they_were(olds: list[str], news: list[str]) -> list[str]:
    """The new lines, each edited one replaced by the old line that it came from."""
    had, has = set(olds), set(news)
    gone = dict.fromkeys(line for line in olds if line not in has and _SHORTEST <= len(line) <= _LONGEST)
    by_edge = {edge: line for line in gone for edge in (line[:_EDGE], line[-_EDGE:])}
    originals, unpaired = list(news), []
    for index, line in enumerate(news):
        if line in had or not _SHORTEST <= len(line) <= _LONGEST:
            continue
        first, last = by_edge.get(line[:_EDGE]), by_edge.get(line[-_EDGE:])
        for other in (first, last):
            if other in gone and (first is last or fuzz.ratio(line, other, score_cutoff=_ALIKE)):
                originals[index] = other
                del gone[other]
                break
        else:
            unpaired.append(index)
    for index in unpaired if len(unpaired) * len(gone) <= _MOST_SCORED else ():
        if best := process.extractOne(news[index], list(gone), scorer=fuzz.ratio, score_cutoff=_ALIKE):
            originals[index] = best[0]
            del gone[best[0]]
    return originals


def _find_moves(a: _Lines, b: _Lines, originals: list[str], runs: list[tuple[int, int, int]]) -> None:
    left: set[int] = set()
    arrived: list[int] = []
    i = j = 0
    for x, y, size in runs:
        left.update(range(i, x))
        arrived += range(j, y)
        i, j = x + size, y + size
    places = {a.lines[line]: line for line in left if len(a.lines[line]) >= _SHORTEST}
    free = set(arrived)
    for line in arrived:
        if line in free and (origin := places.get(originals[line])) in left:
            assert origin is not None
            # A section moves as one, with its heading and its short lines.
            for step in (-1, 1):
                i, j = (origin, line) if step < 0 else (origin + 1, line + 1)
                while i in left and j in free and a.lines[i] == originals[j]:
                    a.moved[i] = b.moved[j] = line
                    left.remove(i)
                    free.remove(j)
                    i, j = i + step, j + step


def _inner(old: str, new: str, between: Gap) -> tuple[Gap, bool]:
    """Less a line break that both sides start with or, failing that, end with. True if it was the start."""
    a, end_a, b, end_b = between
    was, now = old[a:end_a], new[b:end_b]
    if not (a and b):
        return between, True
    head, other = (text[: len(text) - len(text.lstrip("\r\n"))] for text in (was, now))
    if head and head == other:
        return (a + len(head), end_a, b + len(head), end_b), True
    tail, other = (text[len(text.rstrip("\r\n")) :] for text in (was, now))
    shared = len(tail) if tail == other else 0
    return (a, end_a - shared, b, end_b - shared), False


def _without_moves(old: str, new: str, between: Gap) -> list[Gap]:
    if old[between[0] : between[1]] == new[between[2] : between[3]]:
        return []
    return compare_words(old, new, _inner(old, new, between)[0])


def _with_moves(a: _Lines, b: _Lines, olds: range, news: range, between: Gap, moves: dict[Gap, int]) -> Iterator[Gap]:
    """Each moved line takes one line break with it, so that it can go or stay whatever its neighbours do."""
    (at_a, end_a, at_b, end_b), takes_next = _inner(a.text, b.text, between)

    def parts(side: _Lines, lines: range, end: int) -> list[tuple[int | None, int]]:
        groups = [(move, list(group)[-1]) for move, group in groupby(lines, side.moved.get)]
        stops = [
            (move, end if last == lines[-1] else side.starts[last + 1] if takes_next else side.ends[last])
            for move, last in groups
        ]
        return stops[::-1] or [(None, end)]

    left, right = parts(a, olds, end_a), parts(b, news, end_b)
    while left or right:
        if left and (move := left[-1][0]) is not None:
            gap = at_a, left.pop()[1], at_b, at_b
        elif right and (move := right[-1][0]) is not None:
            gap = at_a, at_a, at_b, right.pop()[1]
        else:
            move, gap = None, (at_a, left.pop()[1] if left else at_a, at_b, right.pop()[1] if right else at_b)
        if move is None:
            yield from compare_words(a.text, b.text, gap)
        else:
            moves[gap] = move
            yield gap
        at_a, at_b = gap[1], gap[3]
