import hashlib

from django.db.models import QuerySet

from revisions.engine.brief import Brief
from revisions.engine.refusals import NotFound
from revisions.models import Document, Note, Version, Workspace


def documents_of(workspace: Workspace) -> QuerySet[Document]:
    return workspace.documents.select_related("manager", "edition__rubric__rubric").order_by("-updated_at", "id")


def version_of(document: Document, number: int) -> Version:
    if version := document.versions.filter(number=number).first():
        return version
    raise NotFound(f"This document has no v{number}.")


def brief_of(document: Document) -> Brief:
    edition = document.current
    by_hand = document.versions.filter(by_person=True)
    return Brief(
        edition=edition.number,
        task=edition.task,
        material=edition.material,
        rubric=edition.rubric.value,
        own_draft=by_hand.filter(number=1).values_list("text", flat=True).first() or "",
        typed_facts=tuple(fact for facts in by_hand.values_list("typed_facts", flat=True) for fact in facts),
        notes=tuple(note.value for note in document.notes.filter(status=Note.Status.OPEN)),
        preferences=tuple(document.workspace.preferences.filter(enabled=True).values_list("text", flat=True)),
    )


def basis_of(brief: Brief) -> str:
    return hashlib.sha256(brief.model_dump_json().encode()).hexdigest()
