"""Testing the judge, and what follows when it is no better than chance."""

from revisions.engine.comparison import without_the_judge
from revisions.engine.flows.try_judge import Trial
from revisions.engine.refusals import Conflict
from revisions.engine.trust import Trust, pairs
from revisions.models import Comparison, Document, JudgeTest, Run, User, Workspace
from revisions.models.runs import UNFINISHED
from revisions.queries.connections import choices
from revisions.queries.judges import is_at_chance, tests_of, use_of, verdict_on
from revisions.queries.review import comparisons_of, critiques_of
from revisions.services.exclusion import exclusively
from revisions.services.manager import managing
from revisions.services.results import add_comparison
from revisions.services.runs import cancel_run, end_runs, models_or_refusal, start_flow


def start_test(*, workspace: Workspace, author: User | None, queued: bool = True) -> JudgeTest:
    judge = models_or_refusal()["judge"]
    with exclusively("runs", workspace.pk):
        if tests_of(judge).filter(run__status__in=UNFINISHED).exists():
            raise Conflict("This judge is being tested already.", code="run_under_way")
        run = start_flow("try_judge", Trial(pairs=pairs()), workspace=workspace, author=author, queued=queued)
        return JudgeTest.objects.create(
            server=judge.server, model=judge.model, run=run, ask_anyway=use_of(judge) == "unheeded"
        )


def cancel_test(*, author: User | None) -> None:
    for run in Run.objects.filter(judge_test__in=tests_of(models_or_refusal()["judge"]), status__in=UNFINISHED):
        cancel_run(run, author=author)


def finish_test(run: Run, trust: Trust) -> None:
    test, judge, this = run.judge_test, choices().get("judge"), Run.objects.filter(pk=run.pk)
    if not judge or (judge.server, judge.model) != (test.server, test.model):
        end_runs(this, Run.Status.FAILED, "judge_changed", "The judge was changed during the test. Test it again.")
        return
    end_runs(this, Run.Status.DONE, "judge_tested")
    test.answers = trust.model_dump(mode="json")["answers"]
    test.save(update_fields=["answers"])
    if trust.grade == "chance":
        advised = Comparison.objects.filter(model=test.model, recommendation="accept").values("version__document")
        for document in Document.objects.filter(pk__in=advised, manager__candidate__isnull=False).order_by("pk"):
            with managing(document):
                withdraw_advice(document)


def withdraw_advice(document: Document) -> bool:
    """Takes back an `accept` that rested on a judge at chance. The earlier comparison stays on record."""
    manager = document.manager
    current = comparisons_of(document, manager.candidate).filter(edition=document.edition_id)
    row = current.filter(against=manager.baseline or 0).last()
    critique = critiques_of(document, manager.candidate).filter(edition=document.edition_id).last()
    if not (row and critique and row.recommendation == "accept" and is_at_chance(row.model)):
        return False
    if (advice := without_the_judge(row.value, critique.value)).recommendation == "accept":
        return False
    add_comparison(row.version, row.basis, advice)
    return True


def ask_anyway(*, wanted: bool) -> None:
    if test := verdict_on(models_or_refusal()["judge"]):
        test.ask_anyway = wanted
        test.save(update_fields=["ask_anyway"])
