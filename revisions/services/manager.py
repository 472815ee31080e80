"""Every change to a document happens inside `managing`, which keeps its manager true."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from django.db import transaction
from django.utils import timezone

from revisions.engine.manager import Position, advise
from revisions.models import Document, Manager, Note
from revisions.queries.review import comparisons_of, critiques_of
from revisions.queries.runs import improving_runs, is_resumable


@contextmanager
def managing(document: Document) -> Iterator[None]:
    """One transaction, with the document locked and freshly read. Lock a run only after its document."""
    with transaction.atomic():
        # An UPDATE locks the row on both databases; SQLite has no SELECT FOR UPDATE.
        Document.objects.filter(pk=document.pk).update(updated_at=timezone.now())
        document.refresh_from_db(from_queryset=Document.objects.select_related("edition__rubric"))
        document.manager = Manager.objects.get(document=document)
        yield
        _advise(document)


def move(document: Document, position: Position) -> None:
    manager = document.manager
    manager.baseline, manager.candidate, manager.state = position.baseline, position.candidate, position.state
    manager.last_action, manager.review_status = position.last_action or "", position.review_status


def _advise(document: Document) -> None:
    manager, latest = document.manager, improving_runs(document).defer("inputs").last()
    run: Literal["working", "resumable"] | None = None
    if latest:
        run = "working" if latest.unfinished else "resumable" if is_resumable(latest, document) else None
    critique = comparison = None
    if run != "working":
        critique = critiques_of(document, manager.candidate or manager.baseline).filter(edition=document.edition).last()
        comparisons = comparisons_of(document, manager.candidate).filter(edition=document.edition)
        comparison = comparisons.filter(against=manager.baseline or 0).last()
    manager.reason, manager.next_action = advise(
        manager.position,
        run=run,
        error=latest.error if latest and run == "resumable" else "",
        critique=critique.value if critique else None,
        comparison=comparison.value if comparison else None,
        open_notes=run != "working" and document.notes.filter(status=Note.Status.OPEN).exists(),
    )
    manager.save()
