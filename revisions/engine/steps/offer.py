"""Ends a run with at most one candidate, compared with the baseline itself."""

from revisions.engine.base.paths import StepPath
from revisions.engine.briefs.brief import Version
from revisions.engine.evaluation.comparison import Comparison
from revisions.engine.evaluation.critique import Critiqued
from revisions.engine.ports import Finish, Runtime
from revisions.engine.revision.job import Job
from revisions.engine.revision.state import Attempt, RevisionState, StopReason
from revisions.engine.steps.compare import compare
from revisions.engine.steps.critic import critique

ENDING = StepPath("offer", None)


async def offer(rt: Runtime, job: Job, state: RevisionState, first: Critiqued, *, cancelled: bool) -> None:
    """`first` is what the run began with. `cancelled` says that a person took revising out of its plan."""
    job = job.knowing(state.brief)
    baseline, number, accept = job.baseline or first.version, None, False
    if offered := state.offer(pending=job.candidate is not None):
        by_checker = state.best_is_new and state.only_corrected and baseline == first.version
        comparison = await _against(rt, job, baseline, offered, first, by_checker=by_checker)
        if state.best_is_new or comparison.harmless:
            number = offered.version.number
            accept = job.auto_accept and comparison.recommendation == "accept" and offered.critique.checks_pass
    elif not job.rounds and first.version != baseline:
        await _against(rt, job, baseline, first, first)
    elif job.rounds and job.candidate and not job.candidate_is_compared:
        pending = (
            first
            if first.version == job.candidate
            else await critique(rt, StepPath("critique", None) / "new", job, job.candidate)
        )
        await _against(rt, job, baseline, pending, first)
    reason: StopReason = (
        (state.reason_to_stop() or ("step_cancelled" if cancelled else "round_limit")) if job.rounds else "compared"
    )
    await rt.save(ENDING, Finish(stop_reason=rt.limit_reached or reason, offer=number, accept=accept))


async def _against(
    rt: Runtime, job: Job, baseline: Version, new: Critiqued, first: Critiqued, *, by_checker: bool = False
) -> Comparison:
    if isinstance(new, Attempt) and new.comparison.against == baseline.number:
        # Small edits were chosen on the checks alone, but nothing is offered that no judge has seen.
        spared = not new.comparison.model and not by_checker and job.judge != "unasked" and not rt.limit_reached
        if not spared:
            return new.comparison
    # The page shows the baseline's verdicts beside the candidate's.
    also = [critique(rt, StepPath("critique", None) / "old", job, baseline)] if baseline != first.version else []
    comparison: Comparison = (
        await rt.gather(compare(rt, StepPath("compare", None), job, baseline, new, by_checker=by_checker), *also)
    )[0]
    return comparison
