"""Finds what two sequences share, in a time that grows only with their length."""

from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import Indel

# An exact alignment costs the product of the lengths and holds the GIL, so long sequences are taken in windows.
WINDOW = 6000
# A shorter run in a window may be a coincidence, which is no place to start the next from.
_SURE = 3


def shared_runs(a: Sequence[Hashable], b: Sequence[Hashable]) -> Iterator[tuple[int, int, int]]:
    """Where each starts in `a` and in `b`, and its length. The last is empty, and stands at the end of both."""
    i = j = 0
    while len(a) - i > WINDOW or len(b) - j > WINDOW:
        *runs, (end_a, end_b, _) = _exactly(a[i : i + WINDOW], b[j : j + WINDOW])
        while runs and runs[-1][2] < _SURE:
            runs.pop()
        yield from ((i + x, j + y, size) for x, y, size in runs)
        reached = (runs[-1][0] + runs[-1][2], runs[-1][1] + runs[-1][2]) if runs else (0, 0)
        step = reached if sum(reached) > WINDOW / 8 else (end_a, end_b)
        i, j = i + step[0], j + step[1]
    yield from ((i + x, j + y, size) for x, y, size in _exactly(a[i:], b[j:]))


def _exactly(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[tuple[int, int, int]]:
    return [(run.a, run.b, run.size) for run in Indel.editops(a, b).as_matching_blocks()]
