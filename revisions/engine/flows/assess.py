"""Critiquing and comparing: code first, then the critic and the blind judge for what code can't check."""

from collections.abc import Iterator
from typing import Any, get_args

from revisions.engine import prompts
from revisions.engine.brief import PREFERENCES_KEY, TASK_KEY, Brief, Version
from revisions.engine.comparison import Comparison, Difference, Measured, Verdict, conclude, measure
from revisions.engine.critique import Critique, FindingKind, Result, in_order, run_checks, verified_finding
from revisions.engine.plan import Job
from revisions.engine.ports import AddComparison, AddCritique, LimitReached, Prompt, Runtime
from revisions.engine.replies import answer, choice_schema, object_schema
from revisions.engine.revising import Attempt, Critiqued
from revisions.engine.rubric import Criterion
from revisions.engine.values import UNSTORABLE

# A call per criterion would send the text again each time; one call for all would grow with the rubric.
CRITERIA_PER_CALL = 8

_RULED_OUT = "Not asked: a check had already ruled this version out."
_NO_BUDGET = "Not asked: the run had reached a limit."
_STANDING = {TASK_KEY: "It does what the task asks.", PREFERENCES_KEY: "It follows the author's preferences."}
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

Batch = dict[str, Criterion]


async def assess(rt: Runtime, round_: int, job: Job, lead: Critiqued, revision: Version) -> Attempt:
    """A revision's critique and its comparison with the lead, side by side."""
    path, brief = f"{round_}/compare", job.brief
    measured = await rt.step(f"{round_}/critique/against-lead", measure, brief, lead.version, revision)
    # No verdict could make such a revision the lead or the candidate, so none is paid for.
    ruled_out = measured.hurts_a_must_have
    critiqued, judged = await rt.gather(
        critique(rt, f"{round_}/critique", job, revision, ruled_out=ruled_out),
        _judge(rt, path, brief, lead.version, revision, ruled_out=ruled_out),
    )
    comparison = await _conclude(rt, path, brief, lead.version, critiqued, measured, judged)
    return Attempt(revision, critiqued.critique, comparison)


async def critique(rt: Runtime, path: str, job: Job, version: Version, *, ruled_out: bool = False) -> Critiqued:
    if version.number in job.critiques:
        return Critiqued(version, job.critiques[version.number])
    brief = job.brief
    batches = [] if ruled_out else list(_batches(brief))
    results, *answers = await rt.gather(
        rt.step(f"{path}/checks", run_checks, brief.rubric.criteria, version.text, brief.original),
        *(_ask(rt, f"{path}/{n}", _critic_prompt(brief, batch, version.text)) for n, batch in enumerate(batches)),
    )
    model = ""
    for batch, (given, by) in zip(batches, answers, strict=True):
        model = by or model
        results += [_read_result(c, given.get(label.casefold()), version.text) for label, c in batch.items() if by]
    results = in_order(brief.criteria, results, _RULED_OUT if ruled_out else _NO_BUDGET)
    made = Critique(edition=brief.edition, results=results, model=model)
    await rt.save(f"{path}/save", AddCritique(version=version.number, critique=made))
    return Critiqued(version, made)


async def compare(rt: Runtime, path: str, brief: Brief, old: Version, new: Critiqued) -> Comparison:
    measured, judged = await rt.gather(
        rt.step(f"{path}/checks", measure, brief, old, new.version), _judge(rt, path, brief, old, new.version)
    )
    return await _conclude(rt, path, brief, old, new, measured, judged)


async def _conclude(
    rt: Runtime,
    path: str,
    brief: Brief,
    old: Version,
    new: Critiqued,
    measured: Measured,
    judged: tuple[list[Difference], str],
) -> Comparison:
    differences, model = judged
    cut_short = bool(rt.limit_reached)
    why = _NO_BUDGET if cut_short else _RULED_OUT
    comparison = conclude(
        brief, old.number, measured, new.critique, differences, model=model, why_unclear=why, cut_short=cut_short
    )
    await rt.save(f"{path}/save", AddComparison(version=new.version.number, comparison=comparison))
    return comparison


async def _judge(
    rt: Runtime, path: str, brief: Brief, old: Version, new: Version, *, ruled_out: bool = False
) -> tuple[list[Difference], str]:
    batches = [] if ruled_out else list(_batches(brief))
    answers = await rt.gather(
        *(
            _ask(rt, f"{path}/{n}-{order}", _judge_prompt(brief, batch, a.text, b.text))
            for n, batch in enumerate(batches)
            for order, (a, b) in enumerate([(old, new), (new, old)])
        )
    )
    differences, model = [], ""
    for batch, (first, by), (second, also_by) in zip(batches, answers[::2], answers[1::2], strict=True):
        if by and also_by:
            model = by
            for label, criterion in batch.items():
                differences.append(
                    _read_difference(criterion, first.get(label.casefold()), second.get(label.casefold()))
                )
    return differences, model


async def _ask(rt: Runtime, path: str, prompt: Prompt) -> tuple[dict[str, Any], str]:
    """The answer and the model that gave it; no model means that the budget was spent."""
    try:
        reply = await rt.ask(path, prompt)
    except LimitReached:
        return {}, ""
    return answer(reply), reply.model


def _batches(brief: Brief) -> Iterator[Batch]:
    labels = {TASK_KEY: "does_the_task", PREFERENCES_KEY: "follows_the_preferences"}
    labelled: Batch = {}
    for criterion in brief.judged:
        label = labels.get(criterion.key, criterion.key.replace(":", "_"))
        while label in labelled:
            label += "_"
        labelled[label] = criterion
    items = list(labelled.items())
    calls = -(-len(items) // CRITERIA_PER_CALL)
    return (dict(items[n::calls]) for n in range(calls))


def _wordings(brief: Brief, batch: Batch) -> dict[str, str]:
    special = _STANDING | {note.criterion.key: note.criterion.description for note in brief.notes}
    return {label: special.get(criterion.key, criterion.wording) for label, criterion in batch.items()}


def _critic_prompt(brief: Brief, batch: Batch, text: str) -> Prompt:
    return Prompt(
        role="critic",
        messages=prompts.render("critique", brief=brief, text=text, criteria=_wordings(brief, batch)),
        reply_schema=object_schema(**dict.fromkeys(batch, _VERDICT)),
        max_tokens=100 + 300 * len(batch),
    )


def _judge_prompt(brief: Brief, batch: Batch, a: str, b: str) -> Prompt:
    return Prompt(
        role="judge",
        messages=prompts.render("judge", brief=brief, a=a, b=b, criteria=_wordings(brief, batch)),
        reply_schema=object_schema(**dict.fromkeys(batch, choice_schema("A", "B", "same", "unknown"))),
        max_tokens=100 + 40 * len(batch),
    )


def _word(value: object) -> str:
    return value.strip().casefold() if isinstance(value, str) else ""


def _read_result(criterion: Criterion, given: object, text: str) -> Result:
    fields = given if isinstance(given, dict) else {"verdict": given}
    verdict = _word(fields.get("verdict"))
    if verdict == "pass":
        return Result.of(criterion, "pass", "The critic found no fault.")
    if verdict != "fail":
        detail = "The critic couldn't tell." if verdict == "unknown" else "The critic's reply couldn't be read."
        return Result.of(criterion, "unknown", detail)
    listed = fields.get("findings")
    kinds: dict[str, FindingKind] = {kind: kind for kind in get_args(FindingKind)}
    findings = [
        verified_finding(
            kinds.get(_word(item.get("kind")), "wording"), _text(item.get("quote")), _text(item.get("problem")), text
        )
        for item in (listed[:5] if isinstance(listed, list) else [])
        if isinstance(item, dict)
    ]
    shown = [finding.problem for finding in findings if finding.verified]
    detail = shown[0] if shown else "The critic says that it fails, but pointed to nothing in the text."
    return Result.of(criterion, "fail", detail, findings=findings)


def _text(value: object) -> str:
    return UNSTORABLE.sub("", value) if isinstance(value, str) else ""


def _read_difference(criterion: Criterion, old_first: object, new_first: object) -> Difference:
    answers = (_word(old_first), _word(new_first))
    agreed: dict[tuple[str, str], tuple[Verdict, str]] = {
        ("b", "a"): ("better", "The judge chose this version in both orders."),
        ("a", "b"): ("worse", "The judge chose the other version in both orders."),
        ("same", "same"): ("tie", "The judge found them equal in both orders."),
    }
    if answers in agreed:
        return Difference.of(criterion, *agreed[answers])
    if not {"a", "b", "same", "unknown"}.issuperset(answers):
        return Difference.of(criterion, "unclear", "The judge's reply couldn't be read.")
    if "unknown" in answers:
        return Difference.of(criterion, "unclear", "The judge couldn't tell.")
    return Difference.of(criterion, "unclear", "The judge's answer changed when the order was swapped.")
