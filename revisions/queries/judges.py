"""What is known about a model as a judge."""

from django.db.models import QuerySet

from revisions.engine.plan import JudgeUse
from revisions.models import JudgeTest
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
