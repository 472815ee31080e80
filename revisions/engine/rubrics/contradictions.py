"""Finds checks that no text could pass together, before a call is spent on trying."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from revisions.engine.base.phrasing import quoted
from revisions.engine.base.refusals import Invalid
from revisions.engine.rubrics.checks.base import Check
from revisions.engine.rubrics.checks.counts import Count, Marked
from revisions.engine.rubrics.checks.language import Language
from revisions.engine.rubrics.checks.structure import Headings
from revisions.engine.rubrics.checks.style import LetterCase, Punctuation, SentenceLength
from revisions.engine.rubrics.checks.terminology import Terminology
from revisions.engine.rubrics.checks.terms import Avoids, Includes
from revisions.engine.rubrics.checks.wording import ParagraphStart, Wording
from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.text import prose

# A text has at least as many of each as of the next.
_SIZES = [("characters", "words", "sentences", "bullets"), ("characters", "words", "paragraphs")]


def contradictions(criteria: Sequence[Criterion]) -> list[str]:
    checked = [(criterion.name, criterion.check) for criterion in criteria if criterion.check]
    clashes = {
        tuple(sorted((one, other))): why
        for (one, first), (other, second) in permutations(checked, 2)
        if (why := next(_clashes(first, second, [check for _, check in checked]), None))
    }
    return [f"{quoted(one)} and {quoted(other)} contradict each other: {why}." for (one, other), why in clashes.items()]


def refuse_contradictions(criteria: Sequence[Criterion]) -> None:
    if found := contradictions(criteria):
        raise Invalid(" ".join([*found[:5], "Change one of them."]), code="contradictory_checks")


def _required(check: Check) -> tuple[str, ...]:
    if isinstance(check, Includes):
        return check.terms if check.min else ()
    if isinstance(check, Headings):
        return check.titles
    return (check.text,) if isinstance(check, Wording | ParagraphStart) else ()


def _clashes(limit: Check, need: Check, everything: list[Check]) -> Iterator[str]:
    """Why `limit` leaves no room for `need`."""
    required = _required(need)
    if isinstance(limit, Avoids) and required:
        wanted = " | ".join(required)
        yield from (f"{quoted(t)} is both required and banned" for t in limit.terms if prose.find_phrase(t, wanted))
    if isinstance(limit, Terminology):
        wanted = " | ".join(swap.use for swap in need.swaps) if isinstance(need, Terminology) else " | ".join(required)
        yield from (f"{quoted(swap.avoid)} is both required and banned" for swap in limit.swaps if swap.places(wanted))
    if isinstance(limit, Includes) and isinstance(need, Includes) and limit.max is not None:
        shared = {term.casefold() for term in limit.terms} & {term.casefold() for term in need.terms}
        if shared and (need.min or 0) > limit.max:
            yield f"{quoted(min(shared))} can't occur both that often and that seldom"
    if isinstance(limit, Wording) and isinstance(need, Wording) and limit.kind == need.kind != "verbatim":
        fits = str.startswith if limit.kind == "starts_with" else str.endswith
        if not fits(limit.text, need.text) and not fits(need.text, limit.text):
            yield f"a text has only one {'start' if limit.kind == 'starts_with' else 'end'}"
    if isinstance(limit, LetterCase) and isinstance(need, LetterCase) and limit.kind != need.kind:
        yield "a text has only one letter case"
    if isinstance(limit, Language) and isinstance(need, Language) and limit.language != need.language:
        yield "a text has only one language"
    if isinstance(need, Marked) and (need.min or 0) > _most_marked(limit, need.kind):
        yield f"no text has {limit.describe()} and {need.describe()}"
    if isinstance(limit, LetterCase) and isinstance(need, Wording) and limit.correct(need.text):
        yield "the required wording has another letter case"
    if isinstance(limit, Punctuation) and any(limit.run(text, None).misses for text in required):
        yield "the required wording has that punctuation"
    if isinstance(limit, Count) and limit.max is not None:
        if limit.kind in ("words", "characters") and any(limit.excess(text) for text in required):
            yield "the required wording alone is longer than that"
        if isinstance(need, Count) and need.min and need.min > _room(limit, need.kind, everything):
            yield f"no text has {limit.describe()} and {need.describe()}"


def _most_marked(limit: Check, kind: str) -> float:
    if isinstance(limit, Marked) and limit.kind == kind and limit.max is not None:
        return limit.max
    if isinstance(limit, Punctuation) and kind == "placeholders" and "square brackets" in limit.marks:
        return limit.max
    return (
        0 if isinstance(limit, LetterCase) and (limit.kind, kind) == ("lower_case", "capital_words") else float("inf")
    )


def _room(limit: Count, kind: str, everything: list[Check]) -> float:
    """The most of `kind` that a text within `limit` can have."""
    most = limit.max or 0
    if (limit.kind, kind) == ("sentences", "words"):
        return min((most * c.max for c in everything if isinstance(c, SentenceLength)), default=float("inf"))
    if (limit.kind, kind) == ("characters", "words"):
        return (most + 1) // 2
    if any(limit.kind in sizes and kind in sizes[sizes.index(limit.kind) :] for sizes in _SIZES):
        return most
    return float("inf")
