"""What is known about a model as a judge."""

from django.db.models import QuerySet

from revisions.engine.flows.try_judge import Trial
from revisions.engine.job import JudgeUse
from revisions.engine.trust import Answer, Pair
from revisions.models import JudgeTest, Run
from revisions.queries.connections import Choice, choices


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


def is_at_chance(model: str) -> bool:
    """Of the model that a comparison names, which may no longer be the judge."""
    if (judge := choices().get("judge")) and judge.model == model:
        return use_of(judge) != "heeded"
    test = JudgeTest.objects.filter(model=model).exclude(answers=[]).last()
    return test is not None and test.trust.grade == "chance"


def answers_in(run: Run) -> list[tuple[Pair, Answer]]:
    """Empty unless the run is a finished test."""
    test = JudgeTest.objects.filter(run=run).exclude(answers=[]).first()
    return list(zip(Trial.model_validate(run.inputs).pairs, test.trust.answers, strict=True)) if test else []
