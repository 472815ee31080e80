"""Testing the judge and the critic, and what follows when the judge is no better than chance."""

from django.db import transaction
from django.db.models import Q

from revisions.engine.base.refusals import Conflict
from revisions.engine.evaluation.recommending import without_the_judge
from revisions.engine.evaluation.trust import Trust
from revisions.engine.ports import Role
from revisions.models import Comparison, Critique, Document, JudgeTest, Run, User, Workspace
from revisions.models.runs import UNFINISHED
from revisions.queries.blockers import Cases
from revisions.queries.connections import Choice, choices
from revisions.queries.documents import version_of
from revisions.queries.judges import latest_test, tests_of, verdict_on
from revisions.queries.review import current_comparison
from revisions.services.exclusion import exclusively
from revisions.services.manager import managing
from revisions.services.results import add_comparison
from revisions.services.runs import cancel_run, end_runs, models_or_refusal, start_trial


def start_test(*, workspace: Workspace, author: User | None, role: Role = "judge", queued: bool = True) -> JudgeTest:
    choice = models_or_refusal()[role]
    with exclusively("tests of judges"):
        if tests_of(choice, role).filter(run__status__in=UNFINISHED).exists():
            raise Conflict(f"This {role} is being tested already.", code="run_under_way")
        return start_trial(
            role, choice, workspace=workspace, author=author, queued=queued, until_clear=False
        ).judge_test


def cancel_test(*, author: User | None, role: Role) -> None:
    for run in Run.objects.filter(judge_test__in=tests_of(models_or_refusal()[role], role), status__in=UNFINISHED):
        cancel_run(run, author=author)


def finish_test(run: Run, role: Role, trust: Trust) -> None:
    test, judge, this = run.judge_test, choices().get(role), Run.objects.filter(pk=run.pk)
    if not judge or (judge.server, judge.model) != (test.server, test.model):
        end_runs(this, Run.Status.FAILED, "judge_changed", f"The {role} was changed during the test. Test it again.")
        return
    end_runs(this, Run.Status.DONE, "judge_tested")
    test.answers = trust.model_dump(mode="json")["answers"]
    test.save(update_fields=["answers"])
    _bring_up_to_date(test)


def record_test(choice: Choice, trust: Trust) -> None:
    """Of the judge, made outside a run."""
    answers = trust.model_dump(mode="json")["answers"]
    with transaction.atomic():
        _bring_up_to_date(JudgeTest.objects.create(server=choice.server, model=choice.model, answers=answers))


def _bring_up_to_date(test: JudgeTest) -> None:
    said = {"server": test.server, "model": test.model}
    advised = Comparison.objects.filter(recommendation="accept", **said).values("version__document")
    critiqued = Critique.objects.filter(**said).values("version__document")
    undecided = Q(pk__in=critiqued, manager__review_status__in=["none", "pending"])
    resting = Document.objects.filter(undecided | Q(pk__in=advised, manager__candidate__isnull=False))
    for document in resting.order_by("pk"):
        with managing(document):  # Which brings its blockers up to date.
            withdraw_advice(document)


def withdraw_advice(document: Document) -> bool:
    """Takes back an `accept` that rested on a judge at chance. The earlier comparison stays on record."""
    if not document.manager.candidate:
        return False
    row = current_comparison(document, document.manager.candidate)
    test = latest_test("judge", row.server, row.model) if row and row.recommendation == "accept" else None
    if not (row and test and test.trust.grade == "chance"):
        return False
    case = Cases(document).alone(version := version_of(document, document.manager.candidate))
    if (advice := without_the_judge(row.value, case)).recommendation == "accept":
        return False
    add_comparison(version, row.basis, advice, server=row.server)
    return True


def ask_anyway(*, wanted: bool) -> None:
    if test := verdict_on(models_or_refusal()["judge"]):
        test.ask_anyway = wanted
        test.save(update_fields=["ask_anyway"])
