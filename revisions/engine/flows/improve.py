"""The main job: plan, draft, critique, revise, compare."""

from revisions.engine.brief import Version
from revisions.engine.comparison import Comparison, log_line, may_accept_by_itself
from revisions.engine.flows.assess import assess, compare, critique
from revisions.engine.flows.write import draft, revise
from revisions.engine.plan import Job, derive_plan
from revisions.engine.ports import Finish, LogOutcome, Runtime
from revisions.engine.revising import Attempt, Critiqued, Search, StopReason, fingerprint


async def improve(rt: Runtime, job: Job) -> None:
    await rt.step("0/plan", derive_plan, job)
    start = job.start or await draft(rt, "0/draft", job.brief)
    lead = await critique(rt, "0/critique", job, start)
    search = Search(job.brief, lead, seen={fingerprint(start.text), *job.known_texts})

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
    baseline, number, accept = job.baseline or first.version, None, False
    if offered := search.offer(pending=job.candidate is not None):
        comparison = await _against(rt, job, baseline, offered, first)
        if search.lead_is_new or comparison.harmless:
            number = offered.version.number
            accept = job.auto_accept and may_accept_by_itself(comparison, offered.critique)
    elif not job.rounds and first.version != baseline:
        await _against(rt, job, baseline, first, first)
    elif job.rounds and job.candidate and not job.candidate_is_compared:
        pending = (
            first if first.version == job.candidate else await critique(rt, "end/critique/new", job, job.candidate)
        )
        await _against(rt, job, baseline, pending, first)
    reason: StopReason = (search.reason_to_stop() or "round_limit") if job.rounds else "compared"
    await rt.save("end/offer", Finish(stop_reason=rt.limit_reached or reason, offer=number, accept=accept))


async def _against(rt: Runtime, job: Job, baseline: Version, new: Critiqued, first: Critiqued) -> Comparison:
    if isinstance(new, Attempt) and new.comparison.against == baseline.number:
        return new.comparison
    # The page shows the baseline's verdicts beside the candidate's.
    also = [critique(rt, "end/critique/old", job, baseline)] if baseline != first.version else []
    comparison: Comparison = (await rt.gather(compare(rt, "end/compare", job.brief, baseline, new), *also))[0]
    return comparison
