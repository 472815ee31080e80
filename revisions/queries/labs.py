"""What a document's prompt lab has done."""

from collections import defaultdict

from django.db.models import QuerySet

from revisions.engine.evaluation.lab import Wordings
from revisions.engine.flows.lab import Lab, Rewording
from revisions.models import Document, Run
from revisions.queries.reports import CallRow, Report, Usage

FLOWS = ("reword_task", "lab")


def lab_runs(document: Document) -> QuerySet[Run]:
    return document.runs.filter(flow__in=FLOWS)


def is_current(job: Lab, document: Document) -> bool:
    """Adopting from a lab that isn't would undo what a person has since changed."""
    tasks = job.brief.task, *(task for _, task in job.wordings.tasks)
    then = document.editions.get(number=job.brief.edition)
    return document.current.task in tasks and document.current.material == then.material


def usage_by_entry(run: Run) -> dict[int, Usage]:
    """By the entry's place. A comparison is put down to the later of its two."""
    calls: defaultdict[int, list[CallRow]] = defaultdict(list)
    for entry, *call in run.calls.values_list("subject", *CallRow._fields):
        calls[int(entry)].append(CallRow(*call))
    return {place: Report(run, calls=made).usage for place, made in calls.items()}


def suggested_wordings(document: Document) -> set[str]:
    """Those that a model wrote."""
    runs = lab_runs(document).filter(flow="reword_task", outcome__isnull=False).values_list("inputs", "outcome")
    return {
        task
        for inputs, outcome in runs
        for aim, task in Wordings.model_validate(outcome).tasks
        if aim not in Rewording.model_validate(inputs).kept
    }
