"""The main job: plan, draft, critique, revise, compare."""

from revisions.engine.brief import Version
from revisions.engine.comparison import Comparison, log_line, may_accept_by_itself
from revisions.engine.flows.assess import assess, compare
from revisions.engine.flows.critic import critique
from revisions.engine.flows.revise import correct, revise
from revisions.engine.flows.write import draft
from revisions.engine.plan import Job, derive_plan
from revisions.engine.ports import Finish, LogOutcome, Runtime
from revisions.engine.revising import Attempt, Critiqued, Revised, Search, StopReason, fingerprint


async def improve(rt: Runtime, job: Job) -> None:
    await rt.step("0/plan", derive_plan, job)
    start = job.start or await draft(rt, "0/draft", job.brief)
    lead = await critique(rt, "0/critique", job, start)
    seen = {fingerprint(start.text), *job.known_texts}
    search = Search(job.brief, lead, seen, job.bounds, job.context, drafted_here=not job.start)

    if job.rounds and (corrected := await correct(rt, search)):
        await _weigh(rt, "0", job, search, corrected)
    for round_ in range(1, job.rounds + 1):
        if rt.limit_reached or search.reason_to_stop():
            break
        if revised := await revise(rt, f"{round_}/revise", search):
            await _weigh(rt, str(round_), job, search, revised)

    await _offer(rt, job, search, first=lead)


async def _weigh(rt: Runtime, round_: str, job: Job, search: Search, revised: Revised) -> None:
    """Critiques a revision and compares it with the lead, whose place it takes only if it is better."""
    attempt = await assess(rt, round_, job, search.lead, revised, slight=search.is_slight(revised.how))
    line = log_line(search.lead.version.text, revised.version.text, attempt.comparison)
    summary = f"{revised.heading}: {line}" if revised.heading else line
    leads = search.weigh(attempt, revised.how)
    await rt.save(
        f"{round_}/compare/outcome", LogOutcome(version=attempt.version.number, summary=summary, set_aside=not leads)
    )


async def _offer(rt: Runtime, job: Job, search: Search, first: Critiqued) -> None:
    """Ends the run with at most one candidate, compared with the baseline itself."""
    baseline, number, accept = job.baseline or first.version, None, False
    if offered := search.offer(pending=job.candidate is not None):
        slight = search.lead_is_new and search.slightly_changed and baseline == first.version
        comparison = await _against(rt, job, baseline, offered, first, slight=slight)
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


async def _against(
    rt: Runtime, job: Job, baseline: Version, new: Critiqued, first: Critiqued, *, slight: bool = False
) -> Comparison:
    if isinstance(new, Attempt) and new.comparison.against == baseline.number:
        return new.comparison
    # The page shows the baseline's verdicts beside the candidate's.
    also = [critique(rt, "end/critique/old", job, baseline)] if baseline != first.version else []
    comparison: Comparison = (await rt.gather(compare(rt, "end/compare", job, baseline, new, slight=slight), *also))[0]
    return comparison
