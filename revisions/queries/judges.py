"""What is known about a model as a judge or a critic."""

from statistics import median

from django.db.models import QuerySet

from revisions.engine.base.phrasing import listed
from revisions.engine.evaluation.trust import FIRST_PAIRS, Answer, Grade, Pair, pairs
from revisions.engine.flows.try_judge import Trial
from revisions.engine.ports import Role
from revisions.engine.revision.effort import SLOW, Effort
from revisions.engine.revision.job import JudgeUse
from revisions.llm.builtin import catalogue
from revisions.llm.presets import BUILTIN
from revisions.models import Call, JudgeTest, Run
from revisions.models.prepared import fetch, first
from revisions.models.runs import UNFINISHED
from revisions.queries.connections import Choice

TESTED: tuple[Role, ...] = "judge", "critic"
# A short reply is mostly the time that its prompt took to read.
_CALLS_TIMED, _FEWEST_TIMED = 40, 50


def tests_of(choice: Choice, role: Role = "judge") -> QuerySet[JudgeTest]:
    return JudgeTest.objects.filter(role=role, server=choice.server, model=choice.model)


def verdict_on(choice: Choice, role: Role = "judge") -> JudgeTest | None:
    return latest_test(role, choice.server, choice.model)


def latest_test(role: Role, server: str, model: str) -> JudgeTest | None:
    """That finished."""
    return first(
        lambda role, server, model: (
            JudgeTest.objects.filter(role=role, server=server, model=model)
            .exclude(answers=[])
            .order_by("-created_at")[:1]
        ),
        role,
        server,
        model,
    )


def is_small(choice: Choice) -> bool:
    return choice.server == BUILTIN and choice.model in (catalogue.DEFAULT, catalogue.SMALLER)


def _grade(choice: Choice, role: Role) -> Grade | None:
    """The test's pairs are easy, so a model that is known to be small is given small work whatever it scored."""
    test = verdict_on(choice, role)
    if is_small(choice) or (choice.server == BUILTIN and not test):
        return "limited"
    return test.trust.grade if test else None


def effort_for(models: dict[Role, Choice]) -> Effort:
    judge, critic = (_grade(models[role], role) for role in TESTED)
    writer = _grade(models["writer"], "judge")  # A writer has no test of its own.
    latest = fetch(
        lambda: Call.objects.order_by("-created_at").values_list("model", "output_tokens", "seconds")[:_CALLS_TIMED]
    )
    speeds = [
        tokens / seconds
        for model, tokens, seconds in latest
        if model == models["writer"].model and tokens >= _FEWEST_TIMED and seconds
    ]
    assumed = SLOW / 2 if models["writer"].server == BUILTIN else None
    return Effort.of(writer=writer, critic=critic, judge=judge, speed=median(speeds) if speeds else assumed)


def use_of(judge: Choice | None) -> JudgeUse:
    test = verdict_on(judge) if judge else None
    if not test or test.trust.grade != "chance":
        return "heeded"
    return "unheeded" if test.ask_anyway else "unasked"


def unproved(models: dict[Role, Choice]) -> dict[Role, Choice]:
    """The judge and the critic, where they have never been tested in that role.

    A small model is left out: its tests would take longer than the run, and it isn't likely to pass them.
    """
    worth_it = {role: models[role] for role in TESTED if role in models and not is_small(models[role])}
    return {role: choice for role, choice in worth_it.items() if not verdict_on(choice, role)}


def tests_under_way(models: dict[Role, Choice]) -> list[Run]:
    """Of those that have never been tested."""
    runs = Run.objects.filter(status__in=UNFINISHED).defer("inputs")
    return [run for role, one in unproved(models).items() for run in runs.filter(judge_test__in=tests_of(one, role))]


def cost_of_testing(models: dict[Role, Choice]) -> str:
    """Said before a test starts by itself. Empty if none would."""
    if not (names := [f"{choice.model} as the {role}" for role, choice in unproved(models).items()]):
        return ""
    calls = f"{2 * FIRST_PAIRS} to {2 * len(pairs())} short calls{' each' if names[1:] else ''}"
    return f"So that texts can be accepted unread, {listed(names)} will be tested first, once. That adds {calls}."


def answers_in(run: Run) -> list[tuple[Pair, Answer]]:
    """Empty unless the run is a finished test."""
    test = JudgeTest.objects.filter(run=run).exclude(answers=[]).first()
    return list(zip(Trial.model_validate(run.inputs).pairs, test.trust.answers, strict=False)) if test else []
