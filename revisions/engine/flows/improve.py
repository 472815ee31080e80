"""The main job: plan, draft, critique, revise, compare."""

from collections.abc import Awaitable, Callable, Sequence

from revisions.engine.brief import Version
from revisions.engine.claims import checkable
from revisions.engine.comparison import Comparison, log_line, may_accept_by_itself
from revisions.engine.flows.assess import assess, compare
from revisions.engine.flows.consult import consult
from revisions.engine.flows.critic import critique
from revisions.engine.flows.deliberate import deliberate
from revisions.engine.flows.revise import correct, revise
from revisions.engine.flows.sections import write_sections
from revisions.engine.flows.substantiate import Evidence, investigate, substantiate
from revisions.engine.flows.write import draft
from revisions.engine.plan import Job, derive_plan
from revisions.engine.planning import Outline
from revisions.engine.ports import Finish, LogOutcome, Runtime
from revisions.engine.revising import Attempt, Critiqued, Revised, Search, StopReason, fingerprint
from revisions.engine.sources import Passage


async def improve(rt: Runtime, job: Job) -> None:
    job, outline = await deliberate(rt, job) if job.deliberation else (job, None)
    if not outline:
        await rt.step("0/plan", derive_plan, job)
    start, passages = (job.start, ()) if job.start else await _draft(rt, job, outline)
    job = job.having_read(passages)
    lead = await critique(rt, "0/critique", job, start)
    seen = {fingerprint(start.text), *job.known_texts}
    search = Search(job.brief, lead, seen, job.bounds, job.context, passages, drafted_here=not job.start)
    evidence = Evidence(
        job.sources, list(job.claims or checkable(start.text)) if outline or job.claims is not None else []
    )

    async def check_claims(round_: int) -> None:
        await investigate(rt, f"{round_}/research", search, evidence)
        if job.rounds and (revised := await substantiate(rt, f"{round_}/cite", search, evidence)):
            await _weigh(rt, f"{round_}c", job, search, revised)

    async def revise_once(round_: int) -> None:
        if revised := await (revise(rt, f"{round_}/revise", search) if round_ else correct(rt, search)):
            await _weigh(rt, str(round_), job, search, revised)

    checking, revising = bool(job.sources), bool(job.rounds)
    for round_ in range(job.rounds + 1):
        if round_ and (not revising or rt.limit_reached or search.reason_to_stop()):
            break
        revising = revising and await _as_planned(rt, outline, "revise", round_, revise_once)
        checking = checking and await _as_planned(rt, outline, "evidence", round_, check_claims)

    await _offer(
        rt, job.model_copy(update={"brief": search.brief}), search, lead, cancelled=bool(job.rounds) != revising
    )


async def _draft(rt: Runtime, job: Job, outline: Outline | None) -> tuple[Version, Sequence[Passage]]:
    if outline and outline.sections:
        return await write_sections(rt, job, outline)
    passages = await consult(rt, "0/draft", job, f"{job.brief.task} {job.brief.material[:1000]}")
    return await draft(rt, "0/draft", job.brief, passages), passages


async def _as_planned(
    rt: Runtime, outline: Outline | None, step: str, round_: int, work: Callable[[int], Awaitable[None]]
) -> bool:
    """False if a person has taken the step out of the plan, or cancelled it."""
    if not outline:
        await work(round_)
        return True
    return outline.has(step) and await rt.unless_cancelled(f"0/plan/{step}/{round_}", step, lambda: work(round_))


async def _weigh(rt: Runtime, round_: str, job: Job, search: Search, revised: Revised) -> None:
    """Critiques a revision and compares it with the lead, whose place it takes only if it is better."""
    job = job.model_copy(update={"brief": search.brief})  # With the claims that have been checked since.
    attempt = await assess(rt, round_, job, search.lead, revised, slight=search.is_slight(revised.how))
    line = log_line(search.lead.version.text, revised.version.text, attempt.comparison)
    summary = f"{revised.heading}: {line}" if revised.heading else line
    leads = search.weigh(attempt, revised.how)
    await rt.save(
        f"{round_}/compare/outcome", LogOutcome(version=attempt.version.number, summary=summary, set_aside=not leads)
    )


async def _offer(rt: Runtime, job: Job, search: Search, first: Critiqued, *, cancelled: bool) -> None:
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
    reason: StopReason = (
        (search.reason_to_stop() or ("step_cancelled" if cancelled else "round_limit")) if job.rounds else "compared"
    )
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
