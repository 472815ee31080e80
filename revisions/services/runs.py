"""Starting, stopping and resuming runs. The runtime does their work."""

import logging
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from kombu.exceptions import OperationalError
from pydantic import BaseModel, ConfigDict, Field
from redis import RedisError

from revisions.engine.bounds import PROOFREAD, Bounds, Depth
from revisions.engine.places import chosen, quotation
from revisions.engine.plan import ROUNDS, Job
from revisions.engine.ports import Role
from revisions.engine.prose import Span
from revisions.engine.refusals import Conflict, Invalid
from revisions.engine.revising import fingerprint
from revisions.engine.values import Value, valid_remark
from revisions.models import Document, Note, Run, User, Version, Workspace
from revisions.models.runs import UNFINISHED
from revisions.queries.connections import Choice, choices, least_context
from revisions.queries.control import dismissals_of, locks_of, overrulings_of
from revisions.queries.documents import basis_of, brief_of, refuse_if_binned, version_of
from revisions.queries.judges import use_of
from revisions.queries.preferences import taste_for
from revisions.queries.review import comparisons_of, critiques_of, rejected_versions
from revisions.queries.runs import improving_runs, is_resumable
from revisions.services.activity import record_on
from revisions.services.manager import managing
from revisions.services.notes import add_note

log = logging.getLogger(__name__)

# How long a message may take to reach a worker before the sweep sends another.
DELIVERY = timedelta(seconds=10)


class Selection(BaseModel):
    """A passage, by its offsets in code points or by words that stand once in the text."""

    model_config = ConfigDict(extra="forbid")

    start: int | None = None
    end: int | None = None
    words: str = ""

    def place_in(self, text: str) -> Span:
        if self.start is not None and self.end is not None:
            return chosen(text, (self.start, self.end))
        return chosen(text, None, valid_remark(self.words, "selection"))


class RunOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rounds: Annotated[int, Field(ge=0, le=20, description="0 critiques and compares without revising.")] = ROUNDS
    note: str | None = None
    from_version: int | None = None
    selection: Selection | None = None
    depth: Depth = "rewrite"
    auto_accept: bool = False
    attended: bool = False
    max_calls: Annotated[int, Field(ge=1, le=10_000)] = 200
    max_tokens: Annotated[int, Field(ge=1, le=100_000_000)] = 500_000
    max_seconds: Annotated[int, Field(ge=1, le=86_400)] = 7200


def start_run(document: Document, *, author: User | None, options: RunOptions, queued: bool = True) -> Run:
    with managing(document):
        refuse_while_running(document)
        models = models_or_refusal()
        start, bounds = _start_and_bounds(document, options)
        if options.rounds:  # It was for one run, and would forbid what another is asked to do.
            document.notes.filter(status=Note.Status.OPEN, text=PROOFREAD).update(status=Note.Status.WITHDRAWN)
        if note := (options.note or "").strip() or (
            PROOFREAD if options.depth == "proofread" and options.rounds else ""
        ):
            quote = quotation(start.text, bounds.editable(start.text)) if start and bounds.outside else ""
            add_note(document, author=author, text=note, quote=quote)
        job = _job(document, author, options, models, start.number if start else None, bounds)
        record_on(document, author, "started a run", options.note or "")
        return start_flow(
            "improve",
            job,
            workspace=document.workspace,
            document=document,
            author=author,
            options=options,
            queued=queued,
        )


def start_flow(
    flow: str,
    inputs: Value,
    *,
    workspace: Workspace,
    author: User | None,
    document: Document | None = None,
    options: RunOptions | None = None,
    queued: bool = True,
) -> Run:
    models_or_refusal()
    run = Run.objects.create(
        workspace=workspace,
        document=document,
        author=author,
        flow=flow,
        inputs=inputs.model_dump(mode="json"),
        private=list(inputs.brief.private) if isinstance(inputs, Job) else [],
        state=document.manager.state if document else 0,
        due_at=Now() + DELIVERY,
        **(options or RunOptions()).model_dump(include={"attended", "max_calls", "max_tokens", "max_seconds"}),
    )
    if queued:
        queue(run.pk)
    return run


def models_or_refusal() -> dict[Role, Choice]:
    if not (models := choices()):
        raise Invalid("No model is set up. Set one up on the Models page, or set WORKBENCH_MODEL.", code="no_model")
    return models


def _start_and_bounds(document: Document, options: RunOptions) -> tuple[Version | None, Bounds]:
    manager = document.manager
    number = manager.candidate or manager.baseline if options.from_version is None else options.from_version
    if number is None:
        if options.selection or options.depth != "rewrite":
            raise Invalid("There is no text yet to select from, proofread or edit. Give a draft, or choose rewrite.")
        return None, Bounds()
    start = version_of(document, number)
    selection = options.selection.place_in(start.text) if options.selection else None
    return start, Bounds.of(start.text, options.depth, locks_of(document), selection)


def _job(
    document: Document,
    author: User | None,
    options: RunOptions,
    models: dict[Role, Choice],
    start: int | None,
    bounds: Bounds,
) -> Job:
    manager = document.manager
    numbers = {number for number in (start, manager.baseline, manager.candidate) if number is not None}
    versions = {number: version_of(document, number).value for number in numbers}
    brief, context = brief_of(document, start), least_context(models)
    taste = taste_for(document, author, brief, context)
    brief = taste.applied_to(brief)
    critiques = {
        number: made.value
        for number in numbers
        if (made := critiques_of(document, number).filter(basis=basis_of(brief), model=models["critic"].model).last())
        and all(result.status != "unknown" and not result.partial for result in made.value.results)
    }
    compared = comparisons_of(document, manager.candidate).filter(basis=basis_of(brief), model=models["judge"].model)
    known = numbers and numbers | rejected_versions(document)
    return Job(
        brief=brief,
        rounds=options.rounds,
        auto_accept=options.auto_accept,
        judge=use_of(models["judge"]),
        start=versions.get(start or 0),
        baseline=versions.get(manager.baseline or 0),
        candidate=versions.get(manager.candidate or 0),
        critiques=critiques,
        candidate_is_compared=bool(manager.candidate) and compared.filter(against=manager.baseline or 0).exists(),
        known_texts=tuple(map(fingerprint, document.versions.filter(number__in=known).values_list("text", flat=True))),
        bounds=bounds,
        context=context,
        taste=taste,
        dismissals=dismissals_of(document),
        overrulings=overrulings_of(document, numbers),
    )


def refuse_while_running(document: Document) -> None:
    refuse_if_binned(document)
    if improving_runs(document).filter(status__in=UNFINISHED).exists():
        raise Conflict("A run is under way on this document. Wait for it, or cancel it.", code="run_under_way")


def holding(run: Run) -> AbstractContextManager[None]:
    """What must be held to end a run: its document, if it has one."""
    return managing(run.document) if run.document else transaction.atomic()


def cancel_run(run: Run, *, author: User | None) -> None:
    """Cancelling a run that has ended changes nothing."""
    with holding(run):
        if end_runs(Run.objects.filter(pk=run.pk), Run.Status.CANCELLED, "cancelled") and run.document:
            record_on(run.document, author, "cancelled a run")


def resume_run(run: Run, *, author: User | None, queued: bool = True) -> None:
    if not run.document:
        raise Conflict("Only a run on a document can be resumed. Start a new one.", code="not_resumable")
    with managing(run.document):
        refuse_while_running(run.document)
        run.refresh_from_db()
        if not is_resumable(run, run.document):
            why = "has finished" if run.status == Run.Status.DONE else "was for other inputs or reached a limit"
            raise Conflict(f"This run {why}, so it can't be resumed. Start a new one.", code="not_resumable")
        fresh = {"stop_reason": "", "error": "", "finished_at": None, "takeovers": 0, "queued_at": timezone.now()}
        Run.objects.filter(pk=run.pk).update(status=Run.Status.QUEUED, due_at=Now() + DELIVERY, **fresh)
        record_on(run.document, author, "resumed a run")
        if queued:
            queue(run.pk)


def end_runs(runs: QuerySet[Run], status: str, stop_reason: str, error: str = "") -> int:
    """Takes the lease away too, so that the worker can write no more. The caller holds the document."""
    ending = {"status": status, "stop_reason": stop_reason, "error": error}
    return runs.filter(status__in=UNFINISHED).update(lease=None, finished_at=timezone.now(), **ending)


def requeue(runs: QuerySet[Run], **changes: object) -> int:
    """Takes runs from their workers, for the next sweep to send to others."""
    return runs.update(status=Run.Status.QUEUED, lease=None, due_at=Now(), queued_at=timezone.now(), **changes)


def queue(*run_ids: UUID) -> None:
    def nudge() -> None:
        for run_id in run_ids:
            try:
                current_app.send_task("revisions.advance", [str(run_id)], retry=False)
            except (OperationalError, RedisError):
                log.warning("run=%s couldn't be sent to Redis; the sweep will send it again", run_id)
                return

    transaction.on_commit(nudge, robust=True)


def queue_is_reachable() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, RedisError):
        return False
    return True
