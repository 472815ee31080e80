"""Starting, stopping and resuming runs. The runtime does their work."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from importlib import import_module
from uuid import UUID

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from kombu.exceptions import OperationalError

from revisions.engine.base.phrasing import listed
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.base.values import Value, valid_remark
from revisions.engine.evaluation.trust import pairs
from revisions.engine.flows.try_judge import Trial
from revisions.engine.ports import Role
from revisions.engine.revision.job import Job
from revisions.engine.steps.offer import ENDING
from revisions.engine.text.bounds import PROOFREAD
from revisions.engine.text.places import quotation
from revisions.models import Document, JudgeTest, Message, Run, User, Workspace
from revisions.models.runs import UNFINISHED
from revisions.queries.connections import Choice, choices, vacant_roles
from revisions.queries.durations import seconds_for
from revisions.queries.judges import is_small, tests_of, unproved, use_of
from revisions.queries.runs import is_resumable, limit_to_raise, refuse_while_running
from revisions.queries.sources import has_sources, sources_of
from revisions.services.activity import record_on
from revisions.services.exclusion import exclusively
from revisions.services.jobs import Limits, RunOptions, job_for, refuse_if_it_cant_finish, start_and_bounds
from revisions.services.manager import managing
from revisions.services.notes import add_note, end_proofreading

log = logging.getLogger(__name__)

# How long a message may take to reach a worker before the sweep sends another.
DELIVERY = timedelta(seconds=10)
# Redis's library is loaded only where it is used, for its memory.
_UNREACHABLE = (OperationalError, import_module("redis").RedisError) if settings.REDIS_URL else (OperationalError,)
_WITHOUT_A_MODEL = ("read_source", "publish")


def start_run(document: Document, *, author: User | None, options: RunOptions, queued: bool = True) -> Run:
    with managing(document):
        refuse_while_running(document)
        models = models_or_refusal()
        if has_sources(document) and sources_of(document).filter(status="pending", run__status__in=UNFINISHED).exists():
            raise Conflict("A source is still being read. Wait for it, or remove it.", code="run_under_way")
        start, bounds = start_and_bounds(document, options)
        if options.rounds:
            end_proofreading(document)
        note = (options.note or "").strip()
        proofreading = not note and options.depth == "proofread" and bool(options.rounds)
        quote = quotation(start.text, bounds.editable(start.text)) if start and bounds.outside else ""
        if note or proofreading:
            add_note(document, author=author, text=note or PROOFREAD, quote=quote, proofreading=proofreading)
        job = job_for(document, author, options, models, start.number if start else None, bounds)
        refuse_if_it_cant_finish(job, options)
        if document.next_run and (options.rounds or document.next_run.get("rounds") == 0):  # Not for a mere grading.
            Document.objects.filter(pk=document.pk).update(next_run={})
        record_on(document, author, "started a run", options.note or "")
        run = start_flow(
            "improve",
            job,
            workspace=document.workspace,
            document=document,
            author=author,
            options=options,
            queued=queued,
            after=prove_models(workspace=document.workspace, author=author) if options.auto_accept else (),
        )
        if options.rounds:
            _join_the_conversation(run, job, note, quote)
        return run


def _join_the_conversation(run: Run, job: Job, text: str, quote: str) -> None:
    """With the note that was just given or, failing that, one that was waiting, as one made of a comment is."""
    assert run.document
    notes, start = [note for note in job.brief.notes if not note.proofreading], job.start
    given = [note for note in notes if (note.text, note.quote) == (text, quote)]
    if not (meant := given or [note for note in notes if not (start and note.number in start.notes)]):
        return
    said = {"text": meant[-1].text, "quote": meant[-1].quote, "note": meant[-1].number}
    now = {"run": run, "version": start.number if start else None, "made": None}
    # Trying a waiting note again is no new turn.
    if not given and (earlier := run.document.messages.filter(note=meant[-1].number).last()):
        Message.objects.filter(pk=earlier.pk).update(**now)
    else:
        run.document.messages.create(kind=Message.Kind.NOTE, author=run.author, **said, **now)


def prove_models(*, workspace: Workspace, author: User | None, queued: bool = True) -> list[Run]:
    """The tests that have to end before anything is accepted unread: those under way, and any that this starts."""
    with exclusively("tests of judges"):
        return [
            Run.objects.filter(judge_test__in=tests_of(choice, role), status__in=UNFINISHED).first()
            or start_trial(role, choice, workspace=workspace, author=author, queued=queued, until_clear=True)
            for role, choice in unproved(models_or_refusal()).items()
        ]


def start_trial(
    role: Role, choice: Choice, *, workspace: Workspace, author: User | None, queued: bool, until_clear: bool
) -> Run:
    trial = Trial(pairs=pairs(), role=role, until_clear=until_clear, simply=is_small(choice))
    run = start_flow("try_judge", trial, workspace=workspace, author=author, queued=queued)
    ask_anyway = role == "judge" and use_of(choice) == "unheeded"
    JudgeTest.objects.create(role=role, server=choice.server, model=choice.model, run=run, ask_anyway=ask_anyway)
    return run


def start_flow(
    flow: str,
    inputs: Value,
    *,
    workspace: Workspace,
    author: User | None,
    document: Document | None = None,
    options: RunOptions | None = None,
    queued: bool = True,
    after: Sequence[Run] = (),
) -> Run:
    if flow not in _WITHOUT_A_MODEL:
        models_or_refusal()
    run = Run.objects.create(
        workspace=workspace,
        document=document,
        author=author,
        flow=flow,
        shape="deliberate" if isinstance(inputs, Job) and inputs.deliberation else flow,
        inputs=inputs.model_dump(mode="json"),
        private=list(inputs.brief.private) if isinstance(inputs, Job) else [],
        state=document.manager.state if document else 0,
        due_at=Now() + DELIVERY,
        likely_seconds=seconds_for(inputs) if isinstance(inputs, Job) else None,
        after=[str(other.pk) for other in after],
        **(options or RunOptions()).model_dump(include={"max_calls", "max_tokens", "max_seconds"}),
    )
    if queued:
        queue(run.pk)
    return run


def models_or_refusal() -> dict[Role, Choice]:
    if not (models := choices()):
        if vacant := listed(vacant_roles()):
            raise Invalid(
                f"The server of the {vacant} was removed. Choose another on the Models page.", code="no_model"
            )
        raise Invalid("No model is set up. Set one up on the Models page, or set WORKBENCH_MODEL.", code="no_model")
    return models


def holding(run: Run) -> AbstractContextManager[None]:
    """What must be held to end a run: its document, if it has one."""
    return managing(run.document) if run.document else transaction.atomic()


def cancel_run(run: Run, *, author: User | None) -> None:
    """Cancelling a run that has ended changes nothing."""
    with holding(run):
        if end_runs(Run.objects.filter(pk=run.pk), Run.Status.CANCELLED, "cancelled") and run.document:
            record_on(run.document, author, "stopped a publication" if run.flow == "publish" else "cancelled a run")


def resume_run(
    run: Run, *, author: User | None, correction: str = "", limits: Limits | None = None, queued: bool = True
) -> None:
    """A `correction` is for the step at which it failed. One that reached a limit needs that among its `limits`."""
    correction = valid_remark(correction, "correction", required=False)
    if not run.document:
        raise Conflict("Only a run on a document can be resumed. Start a new one.", code="not_resumable")
    with managing(run.document):
        refuse_while_running(run.document)
        run.refresh_from_db()
        raised = limits.model_dump() if limits else {}
        if limit := limit_to_raise(run, run.document):
            if raised.get(limit, 0) <= (was := getattr(run, limit)):
                why = f"This run stopped at its limit of {was:,} {limit.removeprefix('max_')}."
                raise Conflict(f"{why} To go on, give it a higher `{limit}`.", code="not_resumable")
            run.steps.filter(path=ENDING.key).delete()  # Or a run that ends in the same way again would never be ended.
        elif not is_resumable(run, run.document):
            why = "has finished" if run.status == Run.Status.DONE else "was for other inputs"
            raise Conflict(f"This run {why}, so it can't be resumed. Start a new one.", code="not_resumable")
        fresh: dict[str, object] = {
            **raised,
            "stop_reason": "",
            "error": "",
            "finished_at": None,
            "takeovers": 0,
            "queued_at": timezone.now(),
        }
        if step := run.failed_step:
            fresh |= {
                "failed_step": "",
                "corrections": {**run.corrections, step: [*run.corrections.get(step, ()), correction]},
            }
        elif correction:
            raise Invalid("No step of this run wrote a bad text, so there is nothing to correct. Resume it as it is.")
        Run.objects.filter(pk=run.pk).update(status=Run.Status.QUEUED, due_at=Now() + DELIVERY, **fresh)
        record_on(run.document, author, "resumed a run", correction)
        if queued:
            queue(run.pk)


def end_runs(runs: QuerySet[Run], status: str, stop_reason: str, error: str = "") -> int:
    """Takes the lease away too, so that the worker can write no more. The caller holds the document."""
    ending = {"asking": None, "status": status, "stop_reason": stop_reason, "error": error}
    return runs.filter(status__in=UNFINISHED).update(lease=None, finished_at=timezone.now(), **ending)


def requeue(runs: QuerySet[Run], **changes: object) -> int:
    """Takes runs from their workers, for the next sweep to send to others."""
    return runs.update(status=Run.Status.QUEUED, lease=None, due_at=Now(), queued_at=timezone.now(), **changes)


def queue(*run_ids: UUID) -> None:
    def nudge() -> None:
        for run_id in run_ids:
            try:
                current_app.send_task("revisions.advance", [str(run_id)], retry=False)
            except _UNREACHABLE:
                log.warning("run=%s couldn't be sent to Redis; the sweep will send it again", run_id)
                return

    transaction.on_commit(nudge, robust=True)


def queue_is_reachable() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except _UNREACHABLE:
        return False
    return True
