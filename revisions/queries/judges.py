"""What is known about a model as a judge."""

from django.db.models import QuerySet

from revisions.engine.base.phrasing import listed
from revisions.engine.evaluation.trust import FIRST_PAIRS, Answer, Pair, pairs
from revisions.engine.flows.try_judge import Trial
from revisions.engine.ports import Role
from revisions.engine.revision.job import JudgeUse
from revisions.models import JudgeTest, Run
from revisions.models.runs import UNFINISHED
from revisions.queries.connections import Choice


def tests_of(judge: Choice) -> QuerySet[JudgeTest]:
    return JudgeTest.objects.filter(server=judge.server, model=judge.model)


def verdict_on(judge: Choice) -> JudgeTest | None:
    """The latest test that finished."""
    return tests_of(judge).exclude(answers=[]).last()


def use_of(judge: Choice | None) -> JudgeUse:
    test = verdict_on(judge) if judge else None
    if not test or test.trust.grade != "chance":
        return "heeded"
    return "unheeded" if test.ask_anyway else "unasked"


def unproved(models: dict[Role, Choice]) -> dict[Role, Choice]:
    """The judge and the critic, where they have never been tested. One model in both roles is tested once."""
    roles: tuple[Role, ...] = "critic", "judge"
    by_model = {(models[role].server, models[role].model): role for role in roles if role in models}
    return {role: models[role] for role in by_model.values() if not verdict_on(models[role])}


def tests_under_way(models: dict[Role, Choice]) -> list[Run]:
    """Of those that have never been tested."""
    runs = Run.objects.filter(status__in=UNFINISHED).defer("inputs")
    return [run for choice in unproved(models).values() for run in runs.filter(judge_test__in=tests_of(choice))]


def cost_of_testing(models: dict[Role, Choice]) -> str:
    """Said before a test starts by itself. Empty if none would."""
    if not (names := [choice.model for choice in unproved(models).values()]):
        return ""
    calls = f"{2 * FIRST_PAIRS} to {2 * len(pairs())} short calls{' each' if names[1:] else ''}"
    return f"Only a model that has tested sound counts unread, so {listed(names)} will be tested first, once: {calls}."


def answers_in(run: Run) -> list[tuple[Pair, Answer]]:
    """Empty unless the run is a finished test."""
    test = JudgeTest.objects.filter(run=run).exclude(answers=[]).first()
    return list(zip(Trial.model_validate(run.inputs).pairs, test.trust.answers, strict=False)) if test else []
