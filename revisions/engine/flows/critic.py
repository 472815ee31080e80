"""Critiquing: code first, then the critic for what code can't check."""

from typing import get_args

from revisions.engine import prompts
from revisions.engine.brief import DOES_THE_TASK, Brief, Version
from revisions.engine.critique import Critique, FindingKind, Result, in_order, run_checks, verified_finding
from revisions.engine.flows.questions import NO_BUDGET, Batch, ask, batches_of, word, wordings
from revisions.engine.plan import Job
from revisions.engine.ports import AddCritique, Prompt, Runtime
from revisions.engine.replies import answer, choice_schema, object_schema
from revisions.engine.revising import Critiqued
from revisions.engine.rubric import Criterion
from revisions.engine.values import UNSTORABLE

_CARRIED = "The critic found no fault before the checker's edit."
_FINDING = object_schema(
    kind=choice_schema(*get_args(FindingKind)),
    quote={"type": "string", "maxLength": 200},
    problem={"type": "string", "maxLength": 240},
)
# Only a fail has room for findings; given room, a small model fills it for a pass too, at ten times the cost.
_VERDICT = {
    "anyOf": [
        object_schema(verdict=choice_schema("pass", "unknown")),
        object_schema(
            verdict=choice_schema("fail"), findings={"type": "array", "items": _FINDING, "minItems": 1, "maxItems": 2}
        ),
    ]
}


async def critique(
    rt: Runtime, path: str, job: Job, version: Version, *, unasked: str = "", like: Critique | None = None
) -> Critiqued:
    """`unasked` says why the critic is spared. `like` is the critique of a text that differs by the checker's edit."""
    if version.number in job.critiques:
        return Critiqued(version, job.critiques[version.number])
    brief = job.brief
    if restates := brief.only_restates(version.text):
        unasked = "Not asked: the text only restates the task."
    kept = [result for result in like.results if not result.checked] if like else []
    carried = bool(kept) and all(result.status == "pass" for result in kept)
    batches = [] if unasked or carried else list(batches_of(brief))
    results, *replies = await rt.gather(
        rt.step(f"{path}/checks", run_checks, brief.rubric.criteria, version.text, brief.original),
        *(ask(rt, f"{path}/{n}", _critic_prompt(brief, batch, version.text)) for n, batch in enumerate(batches)),
    )
    model = like.model if like and carried else ""
    results += [result.model_copy(update={"detail": _CARRIED}) for result in kept if carried]
    for batch, reply in zip(batches, replies, strict=True):
        if reply:
            given, model = answer(reply), reply.model
            results += [_read_result(c, given.get(label.casefold()), version.text) for label, c in batch.items()]
    if restates:
        results.append(Result.of(DOES_THE_TASK, "fail", "It restates the task, and doesn't do it.", checked=True))
    results = in_order(brief.criteria, results, unasked or NO_BUDGET)
    made = Critique(edition=brief.edition, results=results, model=model)
    await rt.save(f"{path}/save", AddCritique(version=version.number, critique=made))
    return Critiqued(version, made)


def _critic_prompt(brief: Brief, batch: Batch, text: str) -> Prompt:
    return Prompt(
        role="critic",
        messages=prompts.render("critique", brief=brief, text=text, criteria=wordings(brief, batch)),
        reply_schema=object_schema(**dict.fromkeys(batch, _VERDICT)),
        max_tokens=100 + 300 * len(batch),
    )


def _read_result(criterion: Criterion, given: object, text: str) -> Result:
    fields = given if isinstance(given, dict) else {"verdict": given}
    verdict = word(fields.get("verdict"))
    if verdict == "pass":
        return Result.of(criterion, "pass", "The critic found no fault.")
    if verdict != "fail":
        detail = "The critic couldn't tell." if verdict == "unknown" else "The critic's reply couldn't be read."
        return Result.of(criterion, "unknown", detail)
    listed = fields.get("findings")
    kinds: dict[str, FindingKind] = {kind: kind for kind in get_args(FindingKind)}
    findings = [
        verified_finding(
            kinds.get(word(item.get("kind")), "wording"), _text(item.get("quote")), _text(item.get("problem")), text
        )
        for item in (listed[:5] if isinstance(listed, list) else [])
        if isinstance(item, dict)
    ]
    shown = [finding.problem for finding in findings if finding.verified]
    detail = shown[0] if shown else "The critic says that it fails, but pointed to nothing in the text."
    return Result.of(criterion, "fail", detail, findings=findings)


def _text(value: object) -> str:
    return UNSTORABLE.sub("", value) if isinstance(value, str) else ""
