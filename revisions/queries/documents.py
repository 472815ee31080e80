import hashlib
from uuid import UUID

from django.db.models import Q, QuerySet

from revisions.engine.base.refusals import Conflict, NotFound
from revisions.engine.briefs.brief import Brief
from revisions.engine.briefs.brief import Note as NoteValue
from revisions.engine.language.marks import FactChange
from revisions.models import Document, Note, Preference, Question, Source, User, Version, Workspace
from revisions.models.prepared import fetch, first
from revisions.queries.rubrics import within
from revisions.queries.sources import claims_of


def documents_of(workspace: Workspace) -> QuerySet[Document]:
    return workspace.documents.select_related("manager", "edition__rubric__rubric").order_by("-updated_at", "id")


def refuse_if_binned(document: Document) -> None:
    if document.place == Document.Place.BIN:
        raise Conflict("This document is in the bin. Restore it to work on it.", code="in_the_bin")


def version_of(document: Document, number: int) -> Version:
    found = first(
        lambda id, n: Version.objects.filter(document=id, number=n), document, number if 0 < number < 2**31 else 0
    )
    if not found:
        raise NotFound(f"This document has no v{number}.")
    found.document = document
    return found


def parents_of(document: Document) -> dict[int, int | None]:
    return dict(fetch(lambda id: Version.objects.filter(document=id).values_list("number", "parent__number"), document))


def open_notes(document: Document) -> tuple[NoteValue, ...]:
    return tuple(
        row.value for row in fetch(lambda id: Note.objects.filter(document=id, status=Note.Status.OPEN), document)
    )


def preferences_for(document: Document, person: User | None) -> list[Preference]:
    """Those that are on, for a run that this person starts."""

    def possible(workspace: UUID, document: UUID, person: UUID) -> QuerySet[Preference]:
        scopes = Q(person=None, document=None) | Q(document=document) | Q(person=person)
        return Preference.objects.filter(scopes, workspace=workspace, enabled=True)

    rows = fetch(possible, document.workspace_id, document, person)
    rubrics = within(document.current.rubric) if any(row.rubric_id for row in rows) else set()
    return [row for row in rows if not row.rubric_id or str(row.rubric_id) in rubrics]


def brief_of(document: Document, number: int | None) -> Brief:
    """The brief for work on one version, which takes in the hand edits that led to it."""
    edition = document.current
    own_draft = first(
        lambda id: Version.objects.filter(document=id, by_person=True, number=1).values_list("text", flat=True),
        document,
    )
    answered = fetch(lambda id: Question.objects.filter(document=id).exclude(answer=""), document)
    excerpts = fetch(lambda id: Source.objects.filter(document=id).values_list("excerpts", flat=True), document)
    brief = Brief(
        edition=edition.number,
        task=edition.task,
        material=edition.material,
        rubric=edition.rubric.value,
        own_draft=own_draft or "",
        language=document.language,
        language_is_chosen=bool(edition.language),
        notes=open_notes(document),
        preferences=tuple(row.text for row in preferences_for(document, None)),
        answers=tuple(f"{row.text} {row.answer}" for row in answered),
        excerpts=tuple(text for shown in excerpts for text in shown),
        claims=tuple(row.value for row in claims_of(document)),
    )
    edits = dict(
        fetch(
            lambda id: (
                Version.objects.filter(document=id, by_person=True)
                .exclude(fact_changes=[])
                .values_list("number", "fact_changes")
            ),
            document,
        )
    )
    parents = parents_of(document) if number and edits else {}
    lineage = []
    while number in parents:
        lineage.append(edits.get(number))
        number = parents[number]
    return brief.with_hand_edits(*(map(FactChange.model_validate, changes) for changes in lineage[::-1] if changes))


def basis_of(brief: Brief) -> str:
    return hashlib.sha256(brief.as_given.model_dump_json().encode()).hexdigest()
