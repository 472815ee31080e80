"""The blind judge: it sees two texts in both orders, and neither the critique nor which is newer."""

from dataclasses import dataclass

from revisions.engine.base.paths import StepPath
from revisions.engine.briefs.brief import Brief
from revisions.engine.briefs.parts import Part, fits, parts_of
from revisions.engine.evaluation.comparison import Difference, Verdict
from revisions.engine.evaluation.part_verdicts import by_criterion, whole_difference
from revisions.engine.evaluation.questions import Batch, batches_of, wordings
from revisions.engine.ports import Prompt, Role, Runtime
from revisions.engine.prompting import prompts
from revisions.engine.prompting.answers import JudgesChoice
from revisions.engine.prompting.structured import json_in, object_schema
from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.steps.asking import ask

_CHOICE = {"type": "string", "enum": ["A", "B", "same", "unknown"]}


@dataclass(frozen=True)
class Ruling:
    difference: Difference
    model: str
    position_biased: bool
    """It named the same place in both orders, whichever text stood there."""
    unreadable: bool = False


async def judge(
    rt: Runtime, path: StepPath, brief: Brief, old: str, new: str, part: Part | None = None, *, role: Role = "judge"
) -> list[Ruling]:
    """A criterion that the budget had no room for is left out."""
    batches = list(batches_of(brief))
    replies = await rt.gather(
        *(
            ask(rt, path / f"{n}-{order}", _prompt(role, brief, batch, a, b, part))
            for n, batch in enumerate(batches)
            for order, (a, b) in enumerate([(old, new), (new, old)])
        )
    )
    rulings = []
    for batch, first, second in zip(batches, replies[::2], replies[1::2], strict=True):
        if not (first and second):
            continue
        given = json_in(first), json_in(second)
        for label, criterion in batch.items():
            answers = tuple(JudgesChoice.model_validate(one.get(label.casefold())).choice for one in given)
            biased = answers in (("a", "a"), ("b", "b"))
            rulings.append(Ruling(_difference(criterion, answers), first.model, biased, unreadable=None in answers))
    return rulings


async def judge_in_context(rt: Runtime, path: StepPath, brief: Brief, context: int, old: str, new: str) -> list[Ruling]:
    """Texts that are too long are judged by their changed passages."""
    if fits(brief, context, old, new):
        return await judge(rt, path, brief, old, new)
    parts = [part for part in await rt.step(path / "parts", parts_of, brief, context, new, old) if part.changed]
    answers: list[list[Ruling]] = await rt.gather(
        *(judge(rt, path / p.number, p.brief(brief), old[slice(*p.was)], new[slice(*p.place)], p) for p in parts)
    )
    if rt.limit_reached or not any(answers):  # A passage that it never saw may be the one made worse.
        return []
    model = next(ruling.model for rulings in answers for ruling in rulings)
    said = {part.number: [r.difference for r in rulings] for part, rulings in zip(parts, answers, strict=True)}
    unchanged = {c.key: Difference.of(c, "tie", "Its passage is the same in both.") for c in brief.judged}
    whole = unchanged | {row.key: row for row in map(whole_difference, by_criterion(said))}
    return [Ruling(difference, model, position_biased=False) for difference in whole.values()]


def _prompt(role: Role, brief: Brief, batch: Batch, a: str, b: str, part: Part | None) -> Prompt:
    return Prompt(
        role=role,
        messages=prompts.render("judge", brief=brief, a=a, b=b, part=part, criteria=wordings(brief, batch)),
        reply_schema=object_schema(dict.fromkeys(batch, _CHOICE)),
        max_tokens=100 + 40 * len(batch),
    )


def _difference(criterion: Criterion, answers: tuple[str | None, ...]) -> Difference:
    """`answers` are with the old text first, and with the new."""
    agreed: dict[tuple[str | None, ...], tuple[Verdict, str]] = {
        ("b", "a"): ("better", "The judge chose this version in both orders."),
        ("a", "b"): ("worse", "The judge chose the other version in both orders."),
        ("same", "same"): ("tie", "The judge found them equal in both orders."),
    }
    if answers in agreed:
        return Difference.of(criterion, *agreed[answers])
    if None in answers:
        return Difference.of(criterion, "unclear", "The judge's reply couldn't be read.")
    if "unknown" in answers:
        return Difference.of(criterion, "unclear", "The judge couldn't tell.")
    return Difference.of(criterion, "unclear", "The judge's answer changed when the order was swapped.")
