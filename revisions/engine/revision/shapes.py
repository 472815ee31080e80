"""Structures that a model is asked for piece by piece, through a schema, and that code then puts together."""

from collections.abc import Callable
from dataclasses import dataclass

from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.critique import Critique
from revisions.engine.rubrics.checks.base import Check, Ranged
from revisions.engine.rubrics.checks.counts import Bullets, Count
from revisions.engine.rubrics.checks.structure import Divided, Headings
from revisions.engine.text import prose

MOST_PIECES = 30
_WORDS_IN_A_SENTENCE = 20
# With more running text than this, a bare list would be a different piece of writing.
_MOST_BESIDE_A_LIST = 100


@dataclass(frozen=True)
class Shape:
    pieces: str
    """What they are, in the plural."""
    number: int
    join: Callable[[list[str]], str]
    exact: bool = True
    """The right number of pieces is all that the check needs."""


def shape_for(brief: Brief, text: str, critique: Critique) -> Shape | None:
    """The largest structure that the rubric asks for, if the text fails on any."""
    shapes = [(criterion, shape) for criterion, check in brief.checks if (shape := _shape(check, text))]
    failed = [shape for criterion, shape in shapes if (r := critique.result(criterion.key)) and r.status == "fail"]
    order = ["answers", "sections", "paragraphs", "points", "sentences"]
    fitting = [shape for shape in failed if 0 < shape.number <= MOST_PIECES]
    return min(fitting, key=lambda shape: order.index(shape.pieces), default=None)


def _shape(check: Check, text: str) -> Shape | None:
    match check:
        case Headings():
            return Shape("sections", len(check.titles), lambda pieces: _under_headings(check.titles, pieces))
        case Divided():
            return Shape("answers" if check.kind == "alternatives" else "paragraphs", _aim(check), check.joined)
        case Bullets() if _words_beside_lists(text) <= _MOST_BESIDE_A_LIST:
            mark = check.marker or "-"
            return Shape("points", _aim(check), lambda pieces: "\n".join(f"{mark} {p.lstrip('-*• ')}" for p in pieces))
        case Count(kind="paragraphs"):
            return Shape("paragraphs", _aim(check), "\n\n".join)
        case Count(kind="sentences") if check.max and check.excess(text):
            return Shape("sentences", check.max, " ".join)
        case Count(kind="words") if check.max and check.excess(text):
            return Shape("sentences", max(check.max // _WORDS_IN_A_SENTENCE, 1), " ".join, exact=False)
    return None


def _words_beside_lists(text: str) -> int:
    items = prose.structure(text).bullets
    blocks = (b for b in prose.structure(text).blocks if not any(start <= b.source.start < end for start, end in items))
    return sum(len(prose.words(block.text)) for block in blocks)


def _aim(check: Ranged) -> int:
    return check.max if check.max is not None else check.min or 0


def _under_headings(titles: tuple[str, ...], pieces: list[str]) -> str:
    return "\n\n".join(f"## {title.lstrip('# ')}\n\n{piece}" for title, piece in zip(titles, pieces, strict=False))
