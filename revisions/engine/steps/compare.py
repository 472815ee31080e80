"""Sets a revision beside another version: code's measurements, the critique, and the judge where it is worth asking."""

from dataclasses import replace

from revisions.engine.base.paths import StepPath
from revisions.engine.briefs.brief import Version
from revisions.engine.evaluation.comparison import Comparison, Measured, discount_unreliable_verdict, log_line, measure
from revisions.engine.evaluation.critique import Critiqued
from revisions.engine.evaluation.recommending import conclude
from revisions.engine.ports import AddComparison, LogOutcome, Runtime
from revisions.engine.revision.job import Job
from revisions.engine.revision.state import Attempt, Revised, RevisionState, is_ruled_out
from revisions.engine.steps.asking import NO_BUDGET
from revisions.engine.steps.critic import critique
from revisions.engine.steps.judge import Ruling, judge_in_context

_RULED_OUT = "Not asked: a check had already ruled this version out."
_SLIGHT = "Not asked: these are small edits that code has checked, and the rubric has no judged criteria."
_AT_CHANCE = "Not asked: the judge tested no better than chance, so this is yours to decide."


async def critique_and_compare(rt: Runtime, path: StepPath, job: Job, state: RevisionState, revised: Revised) -> None:
    """A revision replaces the best version only if it is better."""
    best = state.best
    attempt = await _assess(rt, path, job.knowing(state.brief), best, revised, slight=state.is_slight(revised.how))
    line = log_line(best.version.text, revised.version.text, attempt.comparison)
    summary, leads = f"{revised.heading}: {line}" if revised.heading else line, state.weigh(attempt, revised.how)
    outcome = LogOutcome(version=attempt.version.number, summary=summary, set_aside=not leads)
    await rt.save(path / "outcome", outcome)


async def _assess(rt: Runtime, path: StepPath, job: Job, best: Critiqued, revised: Revised, *, slight: bool) -> Attempt:
    """A revision's critique and its comparison with the best, side by side."""
    critiquing, brief, revision = replace(path, stage="critique"), job.brief, revised.version
    measured = await rt.step(critiquing / "against-best", measure, brief, best.version, revision)
    ruled_out = _RULED_OUT if is_ruled_out(best, measured) else ""
    where, by_checker = critiquing / f"v{revision.number}", revised.how == "checker"
    unasked = ruled_out or _why_not_judge(job, slight=slight)
    critiqued, rulings = await rt.gather(
        critique(rt, where, job, revision, unasked=ruled_out, parent=best, by_checker=by_checker),
        _rulings(rt, path, job, best.version, revision, unasked),
    )
    comparison = await _conclude(rt, path, job, best.version, critiqued, measured, rulings, unasked, by_checker)
    return Attempt(revision, critiqued.critique, comparison, measured.concerns)


async def compare(
    rt: Runtime, path: StepPath, job: Job, old: Version, new: Critiqued, *, by_checker: bool
) -> Comparison:
    unasked = _why_not_judge(job, slight=by_checker)
    measured, rulings = await rt.gather(
        rt.step(path / "checks", measure, job.brief, old, new.version),
        _rulings(rt, path, job, old, new.version, unasked),
    )
    return await _conclude(rt, path, job, old, new, measured, rulings, unasked, by_checker)


def _why_not_judge(job: Job, *, slight: bool) -> str:
    if job.judge == "unasked":
        return _AT_CHANCE
    return _SLIGHT if slight and not job.brief.has_judged_criteria else ""


async def _rulings(rt: Runtime, path: StepPath, job: Job, old: Version, new: Version, unasked: str) -> list[Ruling]:
    return [] if unasked else await judge_in_context(rt, path, job.brief, job.context, old.text, new.text)


async def _conclude(
    rt: Runtime,
    path: StepPath,
    job: Job,
    old: Version,
    new: Critiqued,
    measured: Measured,
    rulings: list[Ruling],
    unasked: str,
    by_checker: bool,
) -> Comparison:
    at_chance = job.judge != "heeded"
    judged = [discount_unreliable_verdict(ruling.difference) if at_chance else ruling.difference for ruling in rulings]
    comparison = conclude(
        job.brief,
        old.number,
        measured,
        new.critique,
        [*judged, *job.overruled(new.version.number, old.number)],
        model=rulings[0].model if rulings else "",
        why_unclear=unasked or NO_BUDGET,
        cut_short=bool(rt.limit_reached),
        at_chance=at_chance,
        by_checker=by_checker,
    )
    change = AddComparison(version=new.version.number, comparison=comparison, concerns=measured.concerns)
    await rt.save(path / "save", change)
    return comparison
