"""Makes a document of an exported record."""

from base64 import b64decode
from dataclasses import replace
from importlib.resources import files
from typing import Any

from django.db import transaction

from revisions.engine.base.values import Value
from revisions.engine.language.detection import detect
from revisions.engine.review.manager import Position
from revisions.formats.record import Record, read_record
from revisions.models import (
    Claim,
    Comment,
    Decision,
    Dismissal,
    Document,
    Edition,
    Lock,
    Manager,
    Message,
    Note,
    Original,
    Question,
    Review,
    Rubric,
    RubricEdition,
    Source,
    User,
    Version,
    Workspace,
)
from revisions.queries.approvals import approvals_of
from revisions.services.activity import record_on
from revisions.services.exclusion import allow_pauses
from revisions.services.indexing import index_title_and_task, index_version
from revisions.services.manager import managing, move
from revisions.services.results import add_comparison, add_critique


@transaction.atomic
def import_record(*, workspace: Workspace, author: User | None, record: Record, example: bool = False) -> Document:
    """The names in it stay names: no account here is credited with what a file says."""
    allow_pauses()
    origin = Document.Origin.EXAMPLE if example else Document.Origin.RECORD
    about = {"title": record.title, "created_at": record.created_at, "origin": origin}
    language = detect(record.versions[0].text if record.versions else record.editions[-1].task)
    document = Document.objects.create(workspace=workspace, author=author, detected_language=language, **about)
    Manager.objects.create(document=document)
    with managing(document):
        rubric = Rubric.objects.create(workspace=workspace, listed=False)
        for edition in record.editions:
            content = edition.rubric.model_dump(mode="json")
            rubric.edition = RubricEdition.objects.create(rubric=rubric, number=edition.number, content=content)
            document.edition = Edition.objects.create(
                document=document, rubric=rubric.edition, **_row(edition, "rubric")
            )
        rubric.save(update_fields=["edition"])
        document.save(update_fields=["edition"])
        index_title_and_task(document, first=True)
        originals = [
            Original.objects.create(
                workspace=workspace, document=document, content=b64decode(row.content), **_row(row, "content")
            )
            for row in record.originals
        ]
        versions: dict[int | None, Version] = {}
        for given in record.versions:
            fields = _row(given, "parent", "critiques", "comparisons")
            fields["original"] = originals[given.original - 1] if given.original else None
            version = Version.objects.create(document=document, parent=versions.get(given.parent), **fields)
            versions[given.number] = version
            index_version(version)
            for critique in given.critiques:
                add_critique(version, critique.basis, critique.value, created_at=critique.created_at)
            for comparison in given.comparisons:
                add_comparison(version, comparison.basis, comparison.value, created_at=comparison.created_at)
        Note.objects.bulk_create(Note(document=document, **_row(row)) for row in record.notes)
        comments = [Comment(document=document, **_row(row, "reply_to")) for row in record.comments]
        for comment, row in zip(comments, record.comments, strict=True):
            comment.reply_to_id = comments[row.reply_to - 1].pk if row.reply_to else None
        Comment.objects.bulk_create(comments, batch_size=200)
        Decision.objects.bulk_create(Decision(document=document, **_row(row)) for row in record.decisions)
        Message.objects.bulk_create(Message(document=document, **_row(row)) for row in record.messages)
        Review.objects.bulk_create(Review(document=document, **_row(row)) for row in record.reviews)
        Lock.objects.bulk_create(Lock(document=document, **_row(row)) for row in record.locks)
        Dismissal.objects.bulk_create(Dismissal(document=document, **_row(row)) for row in record.dismissals)
        sources = [None, *Source.objects.bulk_create(Source(document=document, **_row(row)) for row in record.sources)]
        Claim.objects.bulk_create(
            Claim(document=document, source=sources[row.source or 0], **row.model_dump(exclude={"source"}))
            for row in record.claims
        )
        Question.objects.bulk_create(Question(document=document, **_row(row)) for row in record.questions)
        position = Position(**dict(record.manager))
        if position.baseline and approvals_of(document, position.baseline).lacking_for(Workspace.Gated.ACCEPTING):
            position = replace(position, last_action=None)  # Being accepted elsewhere is no way round the rule.
        move(document, position)
        record_on(document, author, "added the example" if example else "imported the document from a record")
    return document


def add_example(*, workspace: Workspace, author: User | None) -> Document:
    if had := workspace.documents.filter(origin=Document.Origin.EXAMPLE, place=Document.Place.INBOX).first():
        return had
    record = read_record("The example", files("revisions").joinpath("example.json").read_bytes())
    return import_record(workspace=workspace, author=author, record=record, example=True)


def _row(given: Value, *without: str) -> dict[str, Any]:
    fields = given.model_dump(exclude=set(without))
    return {"signed": fields.pop("who"), **fields}
