"""Every change to a document happens inside `managing`, which keeps its manager true."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import DateTimeField, F, Q, QuerySet
from django.db.models.functions import Greatest
from django.utils import timezone

from revisions.engine.base.refusals import NotFound
from revisions.engine.evaluation.blockers import Case, blockers
from revisions.engine.evaluation.critique import Critique
from revisions.engine.evaluation.open_points import Blocker
from revisions.engine.review.manager import Position, advise
from revisions.models import Document, Edition, Note, Run
from revisions.models.prepared import fetch, update
from revisions.queries.blockers import Cases
from revisions.queries.documents import version_of
from revisions.queries.runs import is_resumable, latest_run

_held: ContextVar[Document | None] = ContextVar("held", default=None)


@contextmanager
def managing(document: Document) -> Iterator[None]:
    """One transaction, with the document locked and freshly read. Lock a run only after its document."""
    if _held.get() is document:  # The outer one has locked it, and will advise.
        yield
        return
    with touching(document):
        [fresh] = fetch(lambda id: Document.objects.select_related("manager").filter(pk=id), document)
        document.title, document.updated_at, document.manager = fresh.title, fresh.updated_at, fresh.manager
        document.place = fresh.place
        if fresh.edition_id and document.edition_id != fresh.edition_id:
            document.edition = Edition.objects.select_related("rubric").get(pk=fresh.edition_id)
        outer = _held.set(document)
        try:
            yield
        finally:
            _held.reset(outer)
        _advise(document)


@contextmanager
def touching(document: Document) -> Iterator[None]:
    """As `managing`, for a write that can't move the manager or change its advice."""

    def stamp(id: UUID, now: datetime) -> tuple[QuerySet[Document], dict[str, object]]:
        # Open pages follow the stamp, so it must rise even when this waited for the lock, or on a slower clock.
        later = Greatest(now, F("updated_at") + timedelta(microseconds=1), output_field=DateTimeField())
        return Document.objects.filter(pk=id), {"updated_at": later}

    with transaction.atomic():
        # An UPDATE locks the row on both databases; SQLite has no SELECT FOR UPDATE.
        if not update(stamp, document, timezone.now()):
            raise NotFound("There is no such document.")
        yield


def move(document: Document, position: Position) -> None:
    manager = document.manager
    manager.baseline, manager.candidate, manager.state = position.baseline, position.candidate, position.state
    manager.last_action, manager.review_status = position.last_action or "", position.review_status


def _advise(document: Document) -> None:
    manager, latest = document.manager, latest_run(document)
    run: Literal["working", "asking", "resumable"] | None = None
    if latest:
        run = "working" if latest.unfinished else "resumable" if is_resumable(latest, document) else None
        run = "asking" if latest.status == Run.Status.WAITING else run
    case, blocking, notes = Case(critique=None), list[Blocker](), list[int]()
    if run != "working" and (number := manager.candidate or manager.baseline):
        cases, version = Cases(document), version_of(document, number)
        blocking = blockers(case := cases.alone(version))
        notes = [n.number for n in cases.brief.notes if not n.proofreading and n.number not in version.notes]
    manager.blockers = [blocker.model_dump() for blocker in blocking]
    manager.reason, manager.next_action = advise(
        manager.position,
        run=run,
        error=latest.error if latest and run == "resumable" else "",
        critique=_as_it_counts(document, case.critique) if case.critique and not manager.candidate else None,
        comparison=case.comparison,
        blockers=blocking,
        open_notes=bool(notes),
        accepted=case.accepted,
        rejected=case.rejected,
        critic_is_sound=case.critic == "sound",
    )
    manager.save()


def _as_it_counts(document: Document, critique: Critique) -> Critique:
    """Less the notes that no longer count. A proofreading's ends with its run, but not a slip that it left."""
    notes = document.notes.filter(Q(status=Note.Status.OPEN) | Q(proofreading=True))
    failed = {result.key for result in critique.results if result.status == "fail"}
    keys = {note.value.criterion.key for note in notes if not note.proofreading or note.value.criterion.key in failed}
    return critique.with_only_the_notes(keys)
