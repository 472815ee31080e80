"""Critiquing: code first, then the critic for what code can't check."""

from collections.abc import Iterable

from revisions.engine.base.paths import StepPath
from revisions.engine.briefs.brief import (
    DOES_THE_TASK,
    FOLLOWS_THE_PREFERENCES,
    PREFERENCES_KEY,
    Brief,
    Version,
    blanked,
)
from revisions.engine.briefs.parts import Part, fits, parts_of
from revisions.engine.evaluation.breaches import breaches_in
from revisions.engine.evaluation.critique import (
    PASS,
    Critique,
    Critiqued,
    Result,
    in_order,
    run_checks,
    verified_finding,
)
from revisions.engine.evaluation.part_verdicts import (
    by_criterion,
    lacks_something,
    results_in,
    stands_for_its_parts,
    whole_result,
)
from revisions.engine.evaluation.questions import Batch, batches_of, wordings
from revisions.engine.evaluation.recommending import WHY_UNASKED
from revisions.engine.ports import AddCritique, Prompt, Runtime
from revisions.engine.prompting import answers, prompts
from revisions.engine.prompting.structured import list_schema
from revisions.engine.review.overruling import dismissing
from revisions.engine.revision.job import Job
from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.steps.asking import ask

_NO_BUDGET = WHY_UNASKED["no_budget"]
_MOST_READ = 50


async def critique(
    rt: Runtime,
    path: StepPath,
    job: Job,
    version: Version,
    *,
    unasked: str = "",
    parent: Critiqued | None = None,
    by_checker: bool = False,
) -> Critiqued:
    """`unasked` says why the critic is spared. What it said of the `parent` stands where nothing has changed."""
    if version.number in job.critiques:
        return Critiqued(version, _as_people_have_it(job, version, job.critiques[version.number]))
    made = await unsaved_critique(rt, path, job, version.text, unasked=unasked, parent=parent, by_checker=by_checker)
    made = _as_people_have_it(job, version, made)
    await rt.save(path / "save", AddCritique(version=version.number, critique=made))
    return Critiqued(version, made)


async def unsaved_critique(
    rt: Runtime,
    path: StepPath,
    job: Job,
    text: str,
    *,
    unasked: str = "",
    parent: Critiqued | None = None,
    by_checker: bool = False,
) -> Critique:
    brief = job.brief
    if restates := brief.only_restates(text):
        unasked = "Not asked: the text only restates the task."

    async def judged() -> tuple[list[Result], str]:
        kept = [result for result in parent.critique.results if not result.checked] if parent and by_checker else []
        if parent and kept and all(result.status == "pass" for result in kept):
            return [_carried(result, text) for result in kept], parent.critique.model
        if unasked:
            return [], ""
        if fits(brief, job.context, text):
            # A weak critic can't hold one text against another, and is slow to read both.
            shown = brief.model_copy(update={"own_draft": ""}) if job.effort.weak_critic else brief
            return await ask_the_critic(rt, path, shown, text, job.effort.findings)
        return await _ask_about_parts(rt, path, job, text, parent)

    results, (verdicts, model) = await rt.gather(
        rt.step(path / "checks", run_checks, brief.rubric.criteria, text, brief.original), judged()
    )
    if restates:
        verdicts.append(Result.of(DOES_THE_TASK, "fail", "It restates the task, and doesn't do it.", checked=True))
    if brief.preferences and (broken := await rt.step(path / "preferences", breaches_in, brief, text)):
        found = [*broken, *(f for result in verdicts if result.key == PREFERENCES_KEY for f in result.findings)]
        verdicts.append(Result.of(FOLLOWS_THE_PREFERENCES, "fail", broken[0].problem, findings=found))
    results = in_order(brief.criteria, [*results, *verdicts], unasked or _NO_BUDGET)
    return Critique(edition=brief.edition, results=results, model=model)


def _as_people_have_it(job: Job, version: Version, made: Critique) -> Critique:
    return dismissing(made.with_results(job.overruled(version.number, None)), job.dismissals)


def _carried(result: Result, text: str) -> Result:
    """The checker's edits change nothing that the critic has passed."""
    findings = (verified_finding(f.kind, f.quote, f.problem, text, f.replacement or "") for f in result.findings)
    return result.model_copy(update={"overruled_by": "", "findings": tuple(f for f in findings if f.verified)})


async def ask_the_critic(
    rt: Runtime, path: StepPath, brief: Brief, text: str, most: int, part: Part | None = None
) -> tuple[list[Result], str]:
    """With `most` findings at most, and the model's name."""
    batches, results, model = list(batches_of(brief)), [], ""
    replies = await rt.gather(*(ask(rt, path / n, _prompt(brief, b, text, most, part)) for n, b in enumerate(batches)))
    for batch, reply in zip(batches, replies, strict=True):
        if reply:
            given, model = answers.Critiqued.read(reply), reply.model
            results += [_result(brief, label.casefold(), criterion, given, text) for label, criterion in batch.items()]
    return results, model


async def _ask_about_parts(
    rt: Runtime, path: StepPath, job: Job, text: str, parent: Critiqued | None
) -> tuple[list[Result], str]:
    brief, known = job.brief, parent if parent and stands_for_its_parts(parent.critique) else None
    parts = await rt.step(path / "parts", parts_of, brief, job.context, text, known.version.text if known else "")
    said: dict[int, Iterable[Result]] = {}
    models = [known.critique.model] if known else []

    async def ask_about(part: Part) -> None:
        own, passage = part.brief(brief), text[slice(*part.place)]
        results, model = await ask_the_critic(rt, path / part.number, own, passage, job.effort.findings, part)
        said[part.number] = [
            result.model_copy(update={"findings": tuple(f.moved(part.place.start) for f in result.findings)})
            for result in in_order(own.judged, results, _NO_BUDGET)
        ]
        models.append(model)

    await rt.gather(*(ask_about(part) for part in parts if part.changed and part.place.start < part.place.end))
    rest = [part for part in parts if not part.changed]
    # What a changed passage lacks, or one that went had, may now be in none.
    lost = any(part.place.start == part.place.end for part in parts)
    if lost or any(lacks_something(result) for results in said.values() for result in results):
        await rt.gather(*map(ask_about, rest))
    elif known:
        said |= {part.number: results_in(known.critique, part.brief(brief).judged, part) for part in rest}
    return [whole_result(results) for results in by_criterion(said)], max(models, default="")


def _prompt(brief: Brief, batch: Batch, text: str, most: int, part: Part | None) -> Prompt:
    finding = answers.CriticsFinding.json_schema(criterion={"enum": list(batch)})
    grades, findings = answers.CriticsGrade.for_each(batch), list_schema(finding, 0, most)
    return Prompt(
        role="critic",
        messages=prompts.render(
            "critique", brief=brief, text=text, part=part, most=most, criteria=wordings(brief, batch)
        ),
        reply_schema=answers.Critiqued.json_schema(grades=grades, findings=findings),
        max_tokens=brief.room(200 + 150 * (len(batch) + most)),
    )


def _result(brief: Brief, label: str, criterion: Criterion, given: answers.Critiqued, text: str) -> Result:
    def public(words: str) -> str:
        return blanked(words, brief.private)

    if not (graded := given.grades.get(label)) or not graded.grade:
        return Result.of(criterion, "unknown", "The critic's reply couldn't be read.")
    own = [f for f in given.findings if f.criterion == label][:_MOST_READ]
    # With the best grade there is nothing to replace, and what stands in that field is a remark.
    mends = ["" if graded.grade == 5 else public(f.replacement) for f in own]
    findings = [verified_finding(f.kind, f.quote, public(f.problem), text, m) for f, m in zip(own, mends, strict=True)]
    findings = [f if f.verified else f.model_copy(update={"quote": public(f.quote)}) for f in findings]
    reason, grade = public(graded.reason[:1000]), graded.grade
    detail = reason or next((f.problem for f in findings if f.verified), f"The critic graded it {grade} of 5.")
    return Result.of(
        criterion, "pass" if grade >= PASS else "fail", detail, score=grade, reason=reason, findings=findings
    )
