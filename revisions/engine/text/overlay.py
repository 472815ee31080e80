"""Cuts a redline's pieces where findings, facts and locks begin and end."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Generic, TypeVar

from revisions.engine.text.prose import Span
from revisions.engine.text.redline import Piece

T = TypeVar("T")


class Overlay(Generic[T]):
    """Things that lie over places in the two sources, such as findings. They may overlap."""

    def __init__(self, old: Iterable[tuple[Span, T]], new: Iterable[tuple[Span, T]]) -> None:
        self._sides = _stretches(old), _stretches(new)

    def cut(self, piece: Piece) -> Iterator[tuple[Piece, list[T]]]:
        """The piece in parts, each with all that lies over it."""
        sides = [(run, *side) for run, side in zip((piece.old, piece.new), self._sides, strict=True) if run]
        cuts = {0, len(piece.text)}
        for run, edges, _ in sides if all(run.end - run.start == len(run.text) for run, *_ in sides) else ():
            cuts |= {edge - run.start for edge in edges[bisect_right(edges, run.start) : bisect_left(edges, run.end)]}
        for a, b in pairwise(sorted(cuts)) if piece.text else [(0, 0)]:
            over = [thing for run, edges, things in sides for thing in things[bisect_right(edges, run.start + a)]]
            old, new = (run and run._replace(start=run.start + a) for run in (piece.old, piece.new))
            yield piece._replace(text=piece.text[a:b], old=old, new=new), over


def _stretches(things: Iterable[tuple[Span, T]]) -> tuple[list[int], list[list[T]]]:
    """Every start and end, in order, and what lies before the first, between each two, and after the last."""
    placed = list(things)
    edges = sorted({edge for span, _ in placed for edge in span})
    stretches: list[list[T]] = [[] for _ in range(len(edges) + 1)]
    for span, thing in placed:
        for index in range(bisect_right(edges, span.start), bisect_right(edges, span.end)):
            stretches[index].append(thing)
    return edges, stretches
