"""Tests the judge, by the very calls that compare two versions, on pairs whose better text is known."""

from revisions.engine.brief import Brief
from revisions.engine.flows.judge import UNREADABLE, Ruling, judge
from revisions.engine.ports import LimitReached, RecordTrust, Runtime
from revisions.engine.rubric import Criterion, Rubric
from revisions.engine.trust import Answer, Pair, Trust
from revisions.engine.values import Value

# A judge is always asked whether a text does the task. A rubric with only a check adds nothing to that.
_NOTHING_JUDGED = Criterion.model_validate({"name": "Not empty", "check": {"kind": "words", "min": 1}})


class Trial(Value):
    pairs: tuple[Pair, ...]


async def try_judge(rt: Runtime, trial: Trial) -> None:
    answers = await rt.gather(*(_answer(rt, f"0/judge/{n}", pair) for n, pair in enumerate(trial.pairs)))
    await rt.save("0/judge/save", RecordTrust(trust=Trust(answers=tuple(answers))))


async def _answer(rt: Runtime, path: str, pair: Pair) -> Answer:
    ruling = await rule_on(rt, path, pair.task, pair.criterion, pair.flawed, pair.sound)
    return Answer(
        defect=pair.defect,
        verdict=ruling.difference.verdict,
        followed_the_slot=ruling.followed_the_slot,
        unreadable=ruling.difference.detail == UNREADABLE,
    )


async def rule_on(rt: Runtime, path: str, task: str, criterion: str, old: str, new: str) -> Ruling:
    """The ruling on one criterion or, if it is empty, on doing the task."""
    rubric = Rubric(criteria=(Criterion(name=criterion) if criterion else _NOTHING_JUDGED,))
    if not (rulings := await judge(rt, path, Brief(edition=1, task=task, rubric=rubric), old, new)):
        raise LimitReached(rt.limit_reached)
    return rulings[0]
