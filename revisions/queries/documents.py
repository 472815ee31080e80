import hashlib

from django.db.models import QuerySet

from revisions.engine.brief import Brief
from revisions.engine.fact_changes import FactChange
from revisions.engine.refusals import NotFound
from revisions.models import Document, Note, Version, Workspace


def documents_of(workspace: Workspace) -> QuerySet[Document]:
    return workspace.documents.select_related("manager", "edition__rubric__rubric").order_by("-updated_at", "id")


def version_of(document: Document, number: int) -> Version:
    if version := document.versions.filter(number=number).first():
        return version
    raise NotFound(f"This document has no v{number}.")


def brief_of(document: Document, number: int | None) -> Brief:
    """The brief for work on one version, which takes in the hand edits that led to it."""
    edition = document.current
    brief = Brief(
        edition=edition.number,
        task=edition.task,
        material=edition.material,
        rubric=edition.rubric.value,
        own_draft=document.versions.filter(by_person=True, number=1).values_list("text", flat=True).first() or "",
        notes=tuple(note.value for note in document.notes.filter(status=Note.Status.OPEN)),
        preferences=tuple(document.workspace.preferences.filter(enabled=True).values_list("text", flat=True)),
    )
    lineage = []
    for ancestor, parent, changes in document.versions.reverse().values_list(
        "number", "parent__number", "fact_changes"
    ):
        if ancestor == number:
            lineage.append(changes)
            number = parent
    for changes in filter(None, reversed(lineage)):
        brief = brief.with_hand_edit(map(FactChange.model_validate, changes))
    return brief


def basis_of(brief: Brief) -> str:
    return hashlib.sha256(brief.model_dump_json().encode()).hexdigest()
