"""The archive, the bin, and deleting for good."""

from django.db.models import Q

from revisions.engine.refusals import Conflict, Forbidden
from revisions.models import Activity, Document, Membership, Receipt, Rubric, Run, User
from revisions.queries.runs import improving_runs
from revisions.services.activity import record, record_on
from revisions.services.manager import managing, touching
from revisions.services.runs import end_runs

_DEEDS = {"inbox": "moved the document to the inbox", "archive": "archived the document", "bin": "binned the document"}


def move_document(document: Document, *, author: User | None, place: Document.Place) -> None:
    with managing(document):
        if document.place != place:
            document.place = place
            document.save(update_fields=["place"])
            if place == Document.Place.BIN:
                end_runs(improving_runs(document), Run.Status.CANCELLED, "binned")
            record_on(document, author, _DEEDS[place])


def may_delete(member: Membership, document: Document) -> bool:
    return member.is_owner or (member.can_edit and document.author_id == member.user_id)


def delete_document(document: Document, *, by: Membership) -> None:
    """With its versions, runs, prompts and replies. The activity log keeps the title, and who deleted it."""
    if not may_delete(by, document):
        raise Forbidden("Only the person who created a document, or an owner, can delete it for good.")
    with touching(document):
        if not Document.objects.filter(pk=document.pk, place=Document.Place.BIN).exists():
            raise Conflict("Only a document in the bin can be deleted for good.", code="not_in_the_bin")
        id, used = str(document.pk), list(document.editions.values_list("rubric__rubric", flat=True))
        # The API's stored answers quote its texts.
        Receipt.objects.filter(Q(path__contains=id) | Q(answer__contains=id)).delete()
        Document.objects.filter(pk=id).delete()
        Rubric.objects.filter(pk__in=used, listed=False).delete()
        record(by.workspace, by.user, Activity.Kind.DOCUMENT, f"deleted “{document.title}” for good")
