"""The checker's edits: those with exactly one right answer, which need no model."""

from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.comparison import verdict_on
from revisions.engine.rubrics.checks.base import Outcome
from revisions.engine.rubrics.checks.style import LetterCase
from revisions.engine.rubrics.checks.wording import Wording
from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.text.edits import Edit, apply_edits, compose, for_criterion


def outcomes(brief: Brief, text: str) -> dict[str, Outcome]:
    return {criterion.key: check.run(text, brief.original) for criterion, check in brief.checks}


def is_a_gain(before: dict[str, Outcome], after: dict[str, Outcome]) -> bool:
    verdicts = {verdict_on(before[key], after[key]) for key in before}
    return "better" in verdicts and "worse" not in verdicts


def corrections(brief: Brief, text: str, *, drafted: bool, at_any_cost: bool = False) -> list[Edit]:
    """Edits that bring a check closer and, unless `at_any_cost`, take none further away.

    A text is `drafted` if this run wrote all of it.
    """
    edits: list[Edit] = []
    current, before = text, outcomes(brief, text)
    # Twice, since one edit can call for another: an added closing line may need its letter case changed.
    for criterion, check in 2 * sorted(brief.checks, key=lambda pair: _turn(pair[0])):
        if not before[criterion.key].misses:
            continue
        proposed = for_criterion(criterion.key, current, check.tidy(current) if drafted else check.correct(current))
        if not proposed or not brief.says_something(changed := apply_edits(current, proposed)):
            continue
        after = outcomes(brief, changed)
        if verdict_on(before[criterion.key], after[criterion.key]) == "better" and (
            at_any_cost or is_a_gain(before, after)
        ):
            edits, current, before = compose(text, edits, proposed), changed, after
    return edits


def _turn(criterion: Criterion) -> tuple[bool, bool, int]:
    """The inside first, then letter case, then what goes around the text, with its outermost marks last."""
    check = criterion.check
    around = isinstance(check, Wording) and check.kind != "verbatim"
    return around, isinstance(check, LetterCase), -len(check.text) if isinstance(check, Wording) else 0
