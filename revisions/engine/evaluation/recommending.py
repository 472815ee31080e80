"""What code recommends to a person, from a comparison and the blockers."""

from collections.abc import Iterable

from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.blockers import ONLY_UNPROVED, Case, blockers, too_unclear
from revisions.engine.evaluation.comparison import (
    Comparison,
    Difference,
    Measured,
    Recommendation,
    discount_unreliable_verdict,
    names,
)
from revisions.engine.evaluation.critique import Critique


def conclude(
    brief: Brief,
    against: int,
    measured: Measured,
    critique: Critique,
    judged: Iterable[Difference] = (),
    *,
    model: str = "",
    why_unclear: str = "The judge hasn't been asked.",
    cut_short: bool = False,
    at_chance: bool = False,
    by_checker: bool = False,
) -> Comparison:
    given = {result.key: result for result in (*judged, *measured.results)}
    results = [given.pop(c.key, Difference.of(c, "unclear", why_unclear, asked=False)) for c in brief.criteria]
    unadvised = Comparison(
        against=against,
        edition=brief.edition,
        results=(*results, *given.values()),
        recommendation="undecided",
        reason="",
        model=model,
        cut_short=cut_short,
        at_chance=at_chance,
    )
    concerns = (*measured.left_open, *measured.concerns)
    return advised(unadvised, Case(critique=critique, concerns=concerns, by_checker=by_checker))


def advised(comparison: Comparison, case: Case) -> Comparison:
    recommendation, reason = _recommend(comparison, case)
    return comparison.model_copy(update={"recommendation": recommendation, "reason": reason})


def _recommend(comparison: Comparison, case: Case) -> tuple[Recommendation, str]:
    better, worse = comparison.having("better"), comparison.having("worse")
    if hurt := [result for result in worse if result.must]:
        return "reject", f"It is worse on a must-have: {names(hurt)}."
    if worse and not better:
        return "reject", f"It is worse on {names(worse)} and better on nothing."
    unread = case.model_copy(update={"comparison": comparison, "is_first": False, "accepted": False})
    doubts = [blocker.detail for blocker in blockers(unread) if blocker.code not in ONLY_UNPROVED]
    if not better and (not doubts or comparison.model):
        doubts.insert(0, "Nothing was found to be better.")
    if doubts:
        return "undecided", " ".join(doubts)
    return "accept", f"It is better on {names(better)}, worse on nothing, and meets every must-have."


def without_the_judge(comparison: Comparison, case: Case) -> Comparison:
    """An `accept`, as it stands once its judge has turned out to be at chance."""
    found_out = {"at_chance": True, "results": tuple(map(discount_unreliable_verdict, comparison.results))}
    return advised(comparison.model_copy(update=found_out), case)


def reconsidered(comparison: Comparison, verdicts: Iterable[Difference], case: Case) -> Comparison:
    """With a person's verdicts, here or in the critique, and the recommendation that follows from them."""
    assert case.critique
    given = {verdict.key: verdict for verdict in verdicts}
    results = (given.get(r.key, r) for r in comparison.results if r.origin != "note" or case.critique.result(r.key))
    return advised(comparison.model_copy(update={"results": tuple(results)}), case)


def is_left_to_the_person(comparison: Comparison) -> bool:
    return comparison.at_chance and comparison.recommendation == "undecided" and bool(too_unclear(comparison.results))
