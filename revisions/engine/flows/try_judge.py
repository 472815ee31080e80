"""Tests the judge, by the very calls that compare two versions, on pairs whose better text is known."""

from revisions.engine.base.paths import StepPath
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.trust import FIRST_PAIRS, Answer, Pair, Trust
from revisions.engine.ports import LimitReached, RecordTrust, Role, Runtime
from revisions.engine.rubrics.rubric import Criterion, Rubric
from revisions.engine.steps.judge import Ruling, judge

# A judge is always asked whether a text does the task. A rubric with only a check adds nothing to that.
_NOTHING_JUDGED = Criterion.model_validate({"name": "Not empty", "check": {"kind": "words", "min": 1}})
_PAIRS_AT_ONCE = 4


class Trial(Value):
    pairs: tuple[Pair, ...]
    role: Role = "judge"
    """Whose model is tested."""
    until_clear: bool = False


async def try_judge(rt: Runtime, trial: Trial) -> None:
    trust, total = Trust(answers=()), len(trial.pairs)
    while (done := len(trust.answers)) < total and not (trial.until_clear and trust.is_clear(total)):
        upto = min(max(done + _PAIRS_AT_ONCE, FIRST_PAIRS), total) if trial.until_clear else total
        answers = await rt.gather(
            *(_answer(rt, StepPath("judge") / n, trial.pairs[n], trial.role) for n in range(done, upto))
        )
        trust = Trust(answers=(*trust.answers, *answers))
    await rt.save(StepPath("judge") / "save", RecordTrust(trust=trust))


async def _answer(rt: Runtime, path: StepPath, pair: Pair, role: Role) -> Answer:
    ruling = await rule_on(rt, path, pair.task, pair.criterion, pair.flawed, pair.sound, role)
    return Answer(
        defect=pair.defect,
        verdict=ruling.difference.verdict,
        position_biased=ruling.position_biased,
        unreadable=ruling.unreadable,
    )


async def rule_on(
    rt: Runtime, path: StepPath, task: str, criterion: str, old: str, new: str, role: Role = "judge"
) -> Ruling:
    """The ruling on one criterion or, if it is empty, on doing the task."""
    rubric = Rubric(criteria=(Criterion(name=criterion) if criterion else _NOTHING_JUDGED,))
    if not (rulings := await judge(rt, path, Brief(edition=1, task=task, rubric=rubric), old, new, role=role)):
        raise LimitReached(rt.limit_reached)
    return rulings[0]
