"""Finding runs, and who may read or resume one."""

from collections.abc import Collection
from typing import TypeVar
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery

from revisions.engine.base.refusals import Conflict
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import blanked
from revisions.engine.revision.job import Job
from revisions.models import Call, Document, Membership, Run, User
from revisions.models.prepared import first
from revisions.models.runs import UNFINISHED
from revisions.queries.control import dismissals_of, locks_of, overrulings_of
from revisions.queries.documents import brief_of, refuse_if_binned
from revisions.queries.preferences import taste_for

V = TypeVar("V", bound=Value)
LIMITS = {"call_limit": "max_calls", "token_limit": "max_tokens", "time_limit": "max_seconds"}


def runs_of(member: Membership) -> QuerySet[Run]:
    """What a model made of someone's edits is theirs alone, as the preferences that come of it may be."""
    return member.workspace.runs.filter(~Q(flow="propose") | Q(author=member.user_id))


def improving_runs(document: Document) -> QuerySet[Run]:
    return document.runs.filter(flow="improve")


def refuse_while_running(document: Document) -> None:
    refuse_if_binned(document)
    if first(
        lambda id: Run.objects.filter(document=id, flow="improve", status__in=UNFINISHED).values_list("pk"), document
    ):
        raise Conflict("A run is under way on this document. Wait for it, or cancel it.", code="run_under_way")


def latest_run(document: Document) -> Run | None:
    run = first(lambda id: Run.objects.filter(document=id, flow="improve").defer("inputs").reverse()[:1], document)
    if run:
        run.document = document
    return run


def latest_run_in_step(document: Document) -> Run | None:
    """Also rereads what a run changes, so that one that is done never comes with the document from before it was."""
    run = latest_run(document)
    if run and not run.unfinished and document.manager.next_action in ("wait", "answer"):
        fresh = Document.objects.select_related("manager").filter(pk=document.pk).first() or document
        document.updated_at, document.manager = fresh.updated_at, fresh.manager
    return run


def latest_runs(documents: Collection[UUID]) -> QuerySet[Run]:
    newest = Run.objects.filter(document=OuterRef("pk"), flow="improve").order_by("-created_at").values("pk")[:1]
    ids = Document.objects.filter(pk__in=documents).values_list(Subquery(newest), flat=True)
    return Run.objects.filter(pk__in=list(ids)).defer("inputs")


def is_resumable(run: Run, document: Document) -> bool:
    """As it is, after it failed or was cancelled."""
    broke_off = (run.status == Run.Status.FAILED and run.stop_reason not in LIMITS) or run.stop_reason == "cancelled"
    return broke_off and _still_applies(run, document)


def limit_to_raise(run: Run, document: Document) -> str:
    """The one that it stopped at, if it can go on with a higher one."""
    return LIMITS[run.stop_reason] if run.stop_reason in LIMITS and _still_applies(run, document) else ""


def _still_applies(run: Run, document: Document) -> bool:
    """Its frozen inputs must still describe the document, or it would build on a state that is gone."""
    if (run.format, run.state) != (Run.FORMAT, document.manager.state):
        return False
    if (
        document.place == Document.Place.BIN
        or document.runs.filter(flow=run.flow, created_at__gt=run.created_at).exists()
    ):
        return False
    if run.flow != "improve":
        return run.flow in ("reword_task", "lab")
    job = Job.model_validate(run.inputs)
    numbers = {version.number for version in (job.start, job.baseline, job.candidate) if version}
    settled = locks_of(document), dismissals_of(document), overrulings_of(document, numbers)
    brief = brief_of(document, job.start.number if job.start else None)
    # An example that has been kept since is no reason to throw away a run's work.
    preferences = taste_for(document, run.author, brief, job.context).preferences
    same_brief = job.brief.as_given == job.taste.applied_to(brief).as_given and preferences == job.taste.preferences
    if document.sources.filter(pk__in=[source.id for source in job.sources], withdrawn=True).exists():
        return False
    return same_brief and (job.bounds.locks, job.dismissals, job.overrulings) == settled


def as_read_by(reader: User, call: Call) -> Call:
    """Not to be saved: for anyone but the run's author, private preferences are blanked."""
    if (private := call.run.private) and call.run.author_id != reader.pk:
        call.messages = [{**message, "content": blanked(message["content"], private)} for message in call.messages]
        call.reply, call.reasoning, call.error = (blanked(t, private) for t in (call.reply, call.reasoning, call.error))
    return call


def outcome_of(run: Run | None, kind: type[V]) -> V | None:
    return kind.model_validate(run.outcome) if run and run.outcome is not None else None
