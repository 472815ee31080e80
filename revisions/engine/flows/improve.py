"""The main job: plan, draft, critique, revise, compare."""

from revisions.engine.comparison import log_line, may_accept_by_itself
from revisions.engine.flows.assess import assess, compare, critique
from revisions.engine.flows.write import draft, revise
from revisions.engine.plan import Job, derive_plan
from revisions.engine.ports import Finish, LogOutcome, Runtime
from revisions.engine.revising import Attempt, Critiqued, Search, StopReason, fingerprint


async def improve(rt: Runtime, job: Job) -> None:
    await rt.step("0/plan", derive_plan, job)
    start = job.start or await draft(rt, "0/draft", job.brief)
    lead = await critique(rt, "0/critique", job, start)
    search = Search(job.brief, lead, seen={fingerprint(start.text), *job.rejected})

    for round_ in range(1, job.rounds + 1):
        if rt.limit_reached or search.reason_to_stop():
            break
        if revision := await revise(rt, f"{round_}/revise", search):
            attempt = await assess(rt, round_, job, search.lead, revision)
            summary = log_line(search.lead.version.text, revision.text, attempt.comparison)
            outcome = LogOutcome(version=revision.number, summary=summary, set_aside=not search.weigh(attempt))
            await rt.save(f"{round_}/compare/outcome", outcome)

    await _offer(rt, job, search, first=lead)


async def _offer(rt: Runtime, job: Job, search: Search, first: Critiqued) -> None:
    """Ends the run with at most one candidate, compared with the baseline itself."""
    baseline = job.baseline or first.version
    offered = search.offer(pending=job.candidate is not None)
    candidate, accept = offered or first, False
    if not offered and job.candidate and job.rounds and job.candidate != first.version:
        candidate = await critique(rt, "end/critique/candidate", job, job.candidate)
    is_pending = candidate.version == job.candidate
    wanted = offered or (is_pending and not job.candidate_is_compared) or not job.rounds
    if wanted and candidate.version != baseline:
        if isinstance(candidate, Attempt) and candidate.comparison.against == baseline.number:
            comparison = candidate.comparison
        else:
            work = [compare(rt, "end/compare", job.brief, baseline, candidate)]
            also = [critique(rt, "end/critique", job, baseline)] if baseline != first.version else []
            comparison, *_ = await rt.gather(*work, *also)
        accept = job.auto_accept and bool(offered) and may_accept_by_itself(comparison, candidate.critique)
    stop_reason: StopReason = rt.limit_reached or (
        search.reason_to_stop() or "round_limit" if job.rounds else "compared"
    )
    number = offered.version.number if offered else None
    await rt.save("end/offer", Finish(stop_reason=stop_reason, offer=number, accept=accept))
