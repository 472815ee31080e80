"""The prompt lab: other wordings of a task, a draft from each, and adopting one."""

from collections.abc import Mapping

from revisions.engine.base.phrasing import counted
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.evaluation.lab import AIMS, ORIGINAL, Contest, Wordings
from revisions.engine.flows.lab import Lab, Rewording
from revisions.engine.text.prose import word_count
from revisions.models import Document, Run, User, Version
from revisions.models.runs import UNFINISHED
from revisions.queries.connections import choices, least_context
from revisions.queries.documents import brief_of, refuse_if_binned, version_of
from revisions.queries.judges import use_of
from revisions.queries.labs import is_current, lab_runs, suggested_wordings
from revisions.queries.preferences import taste_for
from revisions.queries.runs import outcome_of, refuse_while_running
from revisions.services.activity import record_on
from revisions.services.documents import change_document
from revisions.services.jobs import RunOptions
from revisions.services.manager import managing, move
from revisions.services.results import add_version
from revisions.services.runs import models_or_refusal, start_flow, start_run
from revisions.services.uses import note_uses

MOST_WORDINGS = 5
# With a hundred judged criteria, and every draft set against every other.
_LIMITS = RunOptions(max_calls=600, max_tokens=2_000_000)


def start_rewording(document: Document, *, author: User | None, shown: Mapping[str, str] | None = None) -> Run:
    """Of the wordings that were `shown`, those that a person typed or edited stay."""
    suggested = {" ".join(task.split()) for task in suggested_wordings(document)}
    typed = {aim: task for aim, task in (shown or {}).items() if " ".join(task.split()) not in {"", *suggested}}
    kept = {aim: valid_text(task, f"wording for {aim}") for aim, task in typed.items() if aim in AIMS}
    with managing(document):
        _refuse_while_busy(document)
        record_on(document, author, "opened the prompt lab")
        rewording = Rewording(task=document.current.task, kept=kept)
        return start_flow("reword_task", rewording, workspace=document.workspace, document=document, author=author)


def start_lab(document: Document, *, author: User | None, wordings: Mapping[str, str]) -> Run:
    """`wordings` are tasks by their aims. An empty one is left out."""
    given = {valid_remark(aim, "aim", most=40): task for aim, task in wordings.items() if task.strip()}
    tasks = tuple((aim, valid_text(task, f"wording for {aim}").strip()) for aim, task in given.items())
    if not 1 <= len(tasks) <= MOST_WORDINGS or ORIGINAL in given:
        raise Invalid(f"Give one to {MOST_WORDINGS} wordings besides the original.")
    with managing(document):
        _refuse_while_busy(document)
        models, brief = models_or_refusal(), brief_of(document, document.manager.baseline)
        taste = taste_for(document, author, brief, context := least_context(models))
        judge, brief = use_of(models["judge"]), taste.applied_to(brief)
        job = Lab(brief=brief, rounds=0, judge=judge, context=context, taste=taste, wordings=Wordings(tasks=tasks))
        record_on(document, author, f"tried {counted(len(tasks), 'wordings')} of the task")
        return start_flow("lab", job, workspace=document.workspace, document=document, author=author, options=_LIMITS)


def _refuse_while_busy(document: Document) -> None:
    refuse_if_binned(document)
    if lab_runs(document).filter(status__in=UNFINISHED).exists():
        raise Conflict("The prompt lab is at work on this document. Wait for it, or cancel it.", code="run_under_way")


def adopt(document: Document, *, author: User | None, run: Run, aim: str, expected_state: int | None = None) -> Version:
    """The wording becomes the task, and its draft the candidate, which a run then compares with the baseline."""
    contest = outcome_of(run, Contest) if run.flow == "lab" else None
    if not (entry := next((e for e in contest.entries if e.aim == aim and e.text), None) if contest else None):
        raise Invalid("That run has no draft for that aim.")
    job = Lab.model_validate(run.inputs)
    with managing(document):
        document.manager.position.expect(expected_state)
        refuse_while_running(document)
        if not is_current(job, document):
            raise Conflict("The task or the facts have changed since these drafts were written. Draft them again.")
        baseline = document.manager.baseline
        if baseline and version_of(document, baseline).text == entry.text and entry.task == document.current.task:
            raise Invalid(f"That draft is the baseline already, as v{baseline}.")
        change_document(document, author=author, task=entry.task)
        wording = "the task as it was" if aim == ORIGINAL else f"the task worded for {aim}"
        version = add_version(
            document,
            text=entry.text,
            parent=version_of(document, baseline) if baseline else None,
            by_person=False,
            model=entry.model,
            run=run,
            summary=f"drafted in the prompt lab from {wording}, {counted(word_count(entry.text), 'words')}",
            preferences=[preference.in_public for preference in job.taste.preferences],
            notes=list(job.brief.note_numbers),
            unsourced=job.brief.makes_something_up(entry.text),
        )
        note_uses(version, job.taste.preferences)
        if baseline:
            move(document, document.manager.position.offered(version.number))
        record_on(document, author, f"adopted {wording}, and its draft as v{version.number}")
        if choices():
            start_run(document, author=author, options=RunOptions(rounds=0))
        return version
