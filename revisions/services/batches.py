"""Batches. A row becomes a document only when its turn comes, so a batch never stands ahead of other people's runs."""

import logging
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction

from revisions.engine.base.phrasing import clipped, counted
from revisions.engine.base.refusals import Conflict, Invalid, Refusal
from revisions.engine.base.values import valid_text
from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.critique import run_checks
from revisions.engine.planning.estimate import calls_for
from revisions.engine.rubrics.rubric import Rubric as RubricValue
from revisions.formats.batch_table import BatchTable
from revisions.models import Activity, Batch, BatchRow, Rubric, Run, User, Workspace
from revisions.models.review import IN_BULK
from revisions.models.runs import UNFINISHED
from revisions.queries.batches import rows_of
from revisions.queries.blockers import blockers_of
from revisions.queries.connections import choices, least_context
from revisions.queries.judges import tests_under_way
from revisions.queries.review import undoable_decision
from revisions.queries.runs import is_resumable
from revisions.queries.usage import is_over_budget
from revisions.services import news
from revisions.services.activity import record
from revisions.services.documents import create_document
from revisions.services.exclusion import allow_pauses, exclusively
from revisions.services.jobs import RunOptions
from revisions.services.manager import managing
from revisions.services.review import decide, undo
from revisions.services.rubrics import create_rubric
from revisions.services.runs import cancel_run, models_or_refusal, prove_models, resume_run, start_run

log = logging.getLogger(__name__)

# So many rows are begun in one request, or one sweep. Each run that ends begins more.
FIRST_ROWS = 16


def create_batch(
    *,
    workspace: Workspace,
    author: User | None,
    name: str,
    table: BatchTable,
    rubric: Rubric | RubricValue,
    task: str = "",
    rounds: int,
) -> Batch:
    """It costs nothing until it is started."""
    if isinstance(rubric, Rubric) and rubric.archived:
        raise Invalid("That rubric is archived. Restore it, or choose another.")
    task, context = valid_text(task, "task", required=False), least_context(choices())
    content = rubric.current.value if isinstance(rubric, Rubric) else rubric
    least, most = estimate(table, content, task, rounds, context)
    with transaction.atomic():
        allow_pauses()
        if not isinstance(rubric, Rubric):
            rubric = create_rubric(workspace=workspace, author=author, content=rubric, listed=False)
        about = {
            "name": clipped(valid_text(name, "name"), 200),
            "task": task,
            "rounds": rounds,
            "columns": table.columns,
            "losses": list(table.losses),
        }
        batch = Batch.objects.create(
            workspace=workspace, author=author, rubric=rubric.current, least_calls=least, most_calls=most, **about
        )
        BatchRow.objects.bulk_create((BatchRow(batch=batch, waiting=not w.error, **vars(w)) for w in table.rows), 100)
        return batch


def estimate(table: BatchTable, rubric: RubricValue, task: str, rounds: int, context: int) -> tuple[int, int]:
    briefs = (
        Brief(
            edition=1,
            task=w.texts["task"] or task,
            material=w.texts["material"],
            own_draft=w.texts["draft"],
            rubric=rubric,
        )
        for w in table.rows
        if not w.error
    )
    calls = [calls_for(brief, rounds, context) for brief in briefs]
    return sum(least for least, _ in calls), sum(most for _, most in calls)


def start_batch(batch: Batch, *, author: User | None, queued: bool = True) -> None:
    """Begins it, carries on after a cancellation, and tries again the rows that failed. Its runs are this person's."""
    models_or_refusal()
    with exclusively("batch", batch.pk):
        failed = list(rows_of(batch).filter(state__in=["failed", "cancelled"]).values_list("pk", flat=True))
        batch.rows.filter(pk__in=failed).update(waiting=True)
        if not (rows := batch.rows.filter(waiting=True).count()):
            raise Invalid("No row is waiting, has failed or was cancelled.")
        _set(batch, Batch.Status.RUNNING, author=author)
        _record(batch, author, f"started {counted(rows, 'rows')} of")
        if queued:  # The command has seen to this itself.
            prove_models(workspace=batch.workspace, author=author)
    # Its first rows' checks can be slow, and a request with an Idempotency-Key is one transaction.
    transaction.on_commit(lambda: feed(batch.pk, most=FIRST_ROWS, queued=queued))


def cancel_batch(batch: Batch, *, author: User | None) -> None:
    with exclusively("batch", batch.pk):
        if Batch.objects.filter(pk=batch.pk, status=Batch.Status.RUNNING).exists():
            _set(batch, Batch.Status.CANCELLED)
            _record(batch, author, "cancelled")
    for run in Run.objects.filter(batch_row__batch=batch, status__in=UNFINISHED).defer("inputs"):
        cancel_run(run, author=author)


def delete_batch(batch: Batch, *, author: User | None) -> None:
    """Its documents stay."""
    cancel_batch(batch, author=author)
    with exclusively("batch", batch.pk):
        if batch.status != Batch.Status.READY:
            _record(batch, author, "removed")
        Batch.objects.filter(pk=batch.pk).delete()


def feed(id: UUID, *, most: int = 2, queued: bool = True) -> None:
    """Begins rows until as many are under way as keep the models busy. Safe to call at any time, from anywhere."""
    if not (models := choices()) or tests_under_way(models):
        return
    width = min(
        max(choice.connection.concurrency for choice in models.values()) + 1, max(settings.WORKSPACE_RUNS // 2, 1)
    )
    for _ in range(most):
        batch = Batch.objects.filter(pk=id, status=Batch.Status.RUNNING).select_related("rubric", "author").first()
        if not batch or is_over_budget(batch.workspace_id) or not (row := _next_row(batch, width)):
            return
        try:
            _begin(batch, row, width, queued)
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:  # Left at the head of the line, it would stop every row behind it.
            if not isinstance(error, Refusal):
                log.exception("Row %s of batch %s met an error in the workbench", row.number, id)
            why = str(error) if isinstance(error, Refusal) else "Something went wrong. The server's log says what."
            # One that has its document is in a person's hands: they have binned it, or started a run of their own.
            batch.rows.filter(pk=row.pk, waiting=True).update(waiting=False, error="" if row.document_id else why)


def _next_row(batch: Batch, width: int) -> BatchRow | None:
    with exclusively("batch", batch.pk):
        busy, row = batch.rows.filter(run__status__in=UNFINISHED).count(), batch.rows.filter(waiting=True).first()
        running = Batch.objects.filter(pk=batch.pk, status=Batch.Status.RUNNING)
        if not busy and not row and running.update(status=Batch.Status.DONE):
            news.batch_ended(batch)
        return row if busy < width else None


def _begin(batch: Batch, row: BatchRow, width: int, queued: bool) -> None:
    draft, author = row.texts.get("draft", ""), batch.author
    checked = run_checks(batch.rubric.value.criteria, draft, draft) if draft else None  # Slow, so before the lock.
    with exclusively("batch", batch.pk):
        is_running = Batch.objects.filter(pk=batch.pk, status=Batch.Status.RUNNING).exists()
        if not is_running or not (first := _next_row(batch, width)) or first != row:
            return
        if not (document := first.document):
            texts = {**row.texts, "task": row.texts["task"] or batch.task}
            # Rows that share a task would otherwise share a title.
            title = row.title or ("" if row.texts["task"] else f"Row {row.number} of {batch.name}"[:200])
            document = create_document(
                workspace=batch.workspace, author=author, criteria=batch.rubric, title=title, checked=checked, **texts
            )
        # Another person's run has their private preferences in it.
        if (run := first.run) and run.author == author and is_resumable(run, document):
            resume_run(run, author=author, queued=queued)
        else:
            run = start_run(document, author=author, options=RunOptions(rounds=batch.rounds), queued=queued)
        batch.rows.filter(pk=row.pk).update(document=document, run=run, texts={}, waiting=False)


def accept_recommended(batch: Batch, *, author: User | None, as_of: datetime | None = None) -> int:
    """Returns how many. A document that has changed since `as_of`, when the person saw the list, is left."""
    rows, accepted = rows_of(batch).filter(state="review", recommendation="accept"), 0
    for row in rows.filter(document__updated_at__lte=as_of) if as_of else rows:
        document, manager = row.document, row.document.manager
        number, state = manager.candidate or manager.baseline, manager.state
        with suppress(Conflict), managing(document):
            if not blockers_of(document, number):
                decide(document, author=author, action="accept", version=number, reason=IN_BULK, expected_state=state)
                accepted += 1
    return accepted


def undo_accepting(batch: Batch, *, author: User | None) -> int:
    """Takes back what was accepted in bulk, wherever the document hasn't changed since. Returns how many."""
    undone = 0
    for row in rows_of(batch).filter(state="accepted", own_reason=IN_BULK):
        with suppress(Conflict):
            if decision := undoable_decision(row.document):
                undo(row.document, author=author, decision=decision)
                undone += 1
    return undone


def _set(batch: Batch, status: Batch.Status, **more: object) -> None:
    batch.status = status
    Batch.objects.filter(pk=batch.pk).update(status=status, **more)


def _record(batch: Batch, author: User | None, deed: str) -> None:
    record(batch.workspace, author, Activity.Kind.DOCUMENT, f"{deed} the batch “{batch.name}”")
