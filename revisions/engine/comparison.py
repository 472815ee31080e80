"""Two versions, criterion by criterion, and what code recommends from that (rules 11 and 12)."""

from collections.abc import Iterable
from typing import Literal

from revisions.engine import prose
from revisions.engine.brief import DOES_THE_TASK, Brief, Version
from revisions.engine.checks.base import Outcome
from revisions.engine.critique import Critique, Row, row_fields
from revisions.engine.damage import damage
from revisions.engine.diff import hunks
from revisions.engine.fact_changes import FactChange
from revisions.engine.facts import gaps_in
from revisions.engine.marks import qualifier_marks
from revisions.engine.phrasing import counted, listed, quoted, sentence
from revisions.engine.rubric import Criterion
from revisions.engine.values import Value

Verdict = Literal["better", "worse", "tie", "unclear"]
Recommendation = Literal["accept", "reject", "undecided"]

NO_VERDICT = "the judge gave no verdict on {}"
_NOT_ASKED = "no judge has been asked about {}"
AT_CHANCE = "the judge tested no better than chance, so you decide on {}"
_CUT_SHORT = "the run reached a limit before it was fully assessed"
CLAIMS = Criterion(key="guard:claims", name="Claims follow the sources")
_FACTS_GUARD = Criterion(key="guard:facts", name="Leaves your facts unchanged", must=True)


class Difference(Row):
    verdict: Verdict
    asked: bool = True
    """False if neither the judge nor a person has been asked."""

    @classmethod
    def of(cls, criterion: Criterion, verdict: Verdict, detail: str, **more: object) -> "Difference":
        return cls.model_validate({**row_fields(criterion), "verdict": verdict, "detail": detail, **more})


class Measured(Value):
    """All that code can say about two versions without a model."""

    results: tuple[Difference, ...]
    concerns: tuple[str, ...]
    """Facts lost or made up, any of which stands in the way of an `accept`."""


class Comparison(Value):
    against: int
    edition: int
    results: tuple[Difference, ...]
    recommendation: Recommendation
    reason: str
    model: str = ""
    cut_short: bool = False
    """Its run had reached a limit."""
    at_chance: bool = False
    """Its judge had tested no better than chance."""

    def having(self, verdict: Verdict) -> list[Difference]:
        return [result for result in self.results if result.verdict == verdict]

    def under(self, edition: int) -> "Comparison":
        """Advice given under an earlier edition no longer holds."""
        stale = {
            "recommendation": "undecided",
            "reason": "The task or the criteria have changed since this comparison.",
        }
        return self if edition == self.edition else self.model_copy(update=stale)

    @property
    def harmless(self) -> bool:
        """It broke no check, hurt no must-have, and is not all loss."""
        worse = self.having("worse")
        return not any(r.checked or r.must for r in worse) and (not worse or bool(self.having("better")))

    @property
    def is_left_to_the_person(self) -> bool:
        return self.at_chance and self.recommendation == "undecided" and bool(_too_unclear(self.results))

    @property
    def tally(self) -> str:
        unjudged = any(not result.asked and result.origin != "standing" for result in self.results)
        if unjudged and not (self.having("better") or self.having("worse")):
            return "not judged yet"
        return f"better on {len(self.having('better')) or 'none'}, worse on {len(self.having('worse')) or 'none'}"


def measure(brief: Brief, old: Version, new: Version) -> Measured:
    results = []
    for criterion, check in brief.checks:
        was, now = (check.run(version.text, brief.original) for version in (old, new))
        results.append(Difference.of(criterion, verdict_on(was, now), now.detail))
    if brief.only_restates(old.text) and not brief.only_restates(new.text):
        results.append(Difference.of(DOES_THE_TASK, "better", "It does more than restate the task.", checked=True))
    was_open, is_open = (sum(claim.is_open_in(version.text) for claim in brief.claims) for version in (old, new))
    if was_open != is_open:
        detail = f"It leaves {counted(is_open, 'claims')} to cite, correct or soften, where the other has {was_open}."
        results.append(Difference.of(CLAIMS, "better" if is_open < was_open else "worse", detail, checked=True))
    facts = brief.fact_changes(old.text, new.text)
    if changed := [f"{quoted(c.old)} to {quoted(c.new)}" for c in facts if c.own and c.new and not c.asked]:
        results.append(Difference.of(_FACTS_GUARD, "worse", f"It changed {listed(changed, 5)}.", checked=True))
    if not new.by_person:
        results += [
            Difference.of(guard, "worse", how, checked=True) for guard, how in damage(brief, old.text, new.text)
        ]
    return Measured(results=tuple(results), concerns=tuple(concerns_about(old.text, new.text, facts)))


def verdict_on(old: Outcome, new: Outcome) -> Verdict:
    if new.undecided and old.status == "pass":
        return "worse"
    if old.undecided or new.undecided:
        return "unclear"
    if any(off > old.misses.get(part, 0) for part, off in new.misses.items()):
        return "worse"
    return "tie" if new.misses == old.misses else "better"


def concerns_about(old: str, new: str, facts: list[FactChange]) -> Iterable[str]:
    qualifiers = qualifier_marks(old, new, hunks(old, new))
    if turned := dict.fromkeys(f"{mark.change} a {quoted(mark.old or mark.new)}" for mark in qualifiers):
        yield f"it {listed(turned, 4)}, which may alter a claim"
    if lost := [quoted(change.old) for change in facts if change.own]:
        yield f"it lost or changed your {listed(lost, 4)}"
    had = {gap.casefold() for gap in gaps_in(old)}
    if gaps := [gap for gap in gaps_in(new) if gap.casefold() not in had]:
        yield f"it added the placeholder {listed(gaps, 4)}"
    if made_up := [quoted(change.new) for change in facts if change.is_made_up]:
        yield f"it added {listed(made_up, 4)}, found in none of your inputs"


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
) -> Comparison:
    given = {result.key: result for result in (*judged, *measured.results)}
    results = [given.pop(c.key, Difference.of(c, "unclear", why_unclear, asked=False)) for c in brief.criteria]
    results += given.values()
    unadvised = Comparison(
        against=against,
        edition=brief.edition,
        results=(),
        recommendation="undecided",
        reason="",
        model=model,
        cut_short=cut_short,
        at_chance=at_chance,
    )
    return _advised(unadvised, results, measured.concerns, critique)


def recommend(
    results: list[Difference], concerns: Iterable[str], critique: Critique, silence: str = NO_VERDICT
) -> tuple[Recommendation, str]:
    """`silence` words the lack of verdicts on the criteria that go in its {}."""
    better, worse = ([r for r in results if r.verdict == verdict] for verdict in ("better", "worse"))
    if hurt := [result for result in worse if result.must]:
        return "reject", f"it is worse on a must-have: {names(hurt)}"
    if worse and not better:
        return "reject", f"it is worse on {names(worse)} and better on nothing"
    unclear = _too_unclear(results)
    failing, unconfirmed = critique.must_haves("fail"), critique.must_haves("unknown")
    if unjudged := bool(unclear) and silence == _NOT_ASKED:  # Which says it all.
        unconfirmed = [result for result in unconfirmed if result.checked]
    doubts = [
        "nothing was found to be better" if not better and not unjudged else "",
        f"it is worse on {names(worse)}" if worse else "",
        f"it doesn't meet {names(failing)}" if failing else "",
        f"nothing confirms that it meets {names(unconfirmed)}" if unconfirmed else "",
        *concerns,
        silence.format(names(unclear)) if unclear else "",
    ]
    if any(doubts):
        return "undecided", "; ".join(filter(None, doubts))
    return "accept", f"it is better on {names(better)}, worse on nothing, and meets every must-have"


def _too_unclear(results: Iterable[Difference]) -> list[Difference]:
    """The judged criteria with no verdict, if one is a must-have or they are more than half."""
    judged = [result for result in results if not result.checked and result.origin != "standing"]
    unclear = [result for result in judged if result.verdict == "unclear"]
    return unclear if any(result.must for result in unclear) or len(unclear) > len(judged) / 2 else []


def unheeded(difference: Difference) -> Difference:
    """What a judge at chance said is shown, but counts for nothing."""
    if difference.checked or difference.overruled_by or difference.verdict == "unclear":
        return difference
    detail = f"{difference.detail} It tested no better than chance, so this doesn't count."
    return difference.model_copy(update={"verdict": "unclear", "detail": detail})


def without_the_judge(comparison: Comparison, critique: Critique) -> Comparison:
    """An `accept`, as it stands once its judge has turned out to be at chance."""
    found_out = comparison.model_copy(update={"at_chance": True})
    return _advised(found_out, [unheeded(result) for result in comparison.results], (), critique)


def reconsidered(
    comparison: Comparison, verdicts: Iterable[Difference], concerns: Iterable[str], critique: Critique
) -> Comparison:
    """With a person's verdicts, here or in the critique, and the recommendation that follows from them."""
    given = {verdict.key: verdict for verdict in verdicts}
    results = [given.get(r.key, r) for r in comparison.results if r.origin != "note" or critique.result(r.key)]
    return _advised(comparison, results, concerns, critique)


def _advised(
    comparison: Comparison, results: list[Difference], concerns: Iterable[str], critique: Critique
) -> Comparison:
    silence = AT_CHANCE if comparison.at_chance else NO_VERDICT if comparison.model else _NOT_ASKED
    recommendation, reason = recommend(results, [*concerns, *[_CUT_SHORT] * comparison.cut_short], critique, silence)
    advice = {"results": tuple(results), "recommendation": recommendation, "reason": sentence(reason)}
    return comparison.model_copy(update=advice)


def may_accept_by_itself(comparison: Comparison, critique: Critique) -> bool:
    return comparison.recommendation == "accept" and critique.checks_pass


def names(rows: Iterable[Row]) -> str:
    return listed((quoted(row.criterion, 50) for row in rows), 4)


def log_line(old: str, new: str, comparison: Comparison) -> str:
    """What changed, for the version log: "24 words shorter, but it lost “3.1”"."""
    grown = prose.word_count(new) - prose.word_count(old)
    line = f"{counted(abs(grown), 'words')} {'longer' if grown > 0 else 'shorter'}" if grown else "as long as before"
    if better := comparison.having("better"):
        line += f", better on {names(better)}"
    worse = comparison.having("worse")
    if any(result.key == _FACTS_GUARD.key for result in worse):  # A fact that was changed needn't be called lost too.
        worse = [result for result in worse if not result.detail.startswith("It lost ")]
    losses = [result.detail[0].lower() + result.detail[1:].rstrip(".") for result in worse if result.checked]
    if judged := [result for result in worse if not result.checked]:
        losses.append(f"worse on {names(judged)}")
    if losses or better:
        return f"{line}, but {listed(losses, 3)}" if losses else line
    unjudged = any(result.origin != "standing" for result in comparison.having("unclear"))
    return f"{line}, with no verdict that it is better" if unjudged else f"{line}, no better on anything"
