"""The archive, the bin, and deleting for good."""

from datetime import UTC
from decimal import Decimal
from typing import Any

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import TruncMonth

from revisions.engine.base.refusals import Conflict, Forbidden
from revisions.engine.base.values import map_texts
from revisions.models import Activity, Batch, Call, Document, Edition, Membership, Receipt, Rubric, Run, Spent, User
from revisions.services.activity import record, record_on
from revisions.services.exclusion import exclusively
from revisions.services.indexing import forget_the_deleted
from revisions.services.manager import managing, touching
from revisions.services.runs import end_runs, holding

_GONE = "[a deleted example]"
_DEEDS = {"inbox": "moved the document to the inbox", "archive": "archived the document", "bin": "binned the document"}


def move_document(document: Document, *, author: User | None, place: Document.Place) -> None:
    with managing(document):
        if document.place != place:
            document.place = place
            document.save(update_fields=["place"])
            if place == Document.Place.BIN:
                end_runs(document.runs.all(), Run.Status.CANCELLED, "binned")
            record_on(document, author, _DEEDS[place])


def may_delete(member: Membership, document: Document) -> bool:
    return member.is_owner or (member.can_edit and document.author_id == member.user_id)


def delete_document(document: Document, *, by: Membership) -> None:
    """With its versions, runs, prompts and replies. The activity log keeps the title, and who deleted it."""
    if not may_delete(by, document):
        raise Forbidden("Only the person who created a document, or an owner, can delete it for good.")
    # One at a time, since each also locks the documents that drew on it.
    with exclusively("deleting", document.workspace_id), touching(document):
        if not Document.objects.filter(pk=document.pk, place=Document.Place.BIN).exists():
            raise Conflict("Only a document in the bin can be deleted for good.", code="not_in_the_bin")
        id, used = str(document.pk), list(document.editions.values_list("rubric__rubric", flat=True))
        # The API's stored answers quote its texts.
        Receipt.objects.filter(Q(path__contains=id) | Q(answer__contains=id)).delete()
        for run in document.runs.values_list("pk", flat=True):
            Receipt.objects.filter(path__startswith=f"/api/v1/runs/{run}").delete()
        for file in document.originals.values_list("pk", flat=True):
            Receipt.objects.filter(answer__contains=str(file)).delete()
        _forget_elsewhere(document)
        _delete_runs(document.runs.all())
        Document.objects.filter(pk=id).delete()
        shared = Edition.objects.filter(rubric__rubric__in=used).values("rubric__rubric")
        batches = Batch.objects.filter(rubric__rubric__in=used).values("rubric__rubric")
        Rubric.objects.filter(pk__in=used, listed=False).exclude(pk__in=shared).exclude(pk__in=batches).delete()
        record(by.workspace, by.user, Activity.Kind.DOCUMENT, f"deleted “{document.title}” for good")
        transaction.on_commit(_clear_free_space, robust=True)


def _clear_free_space() -> None:
    """SQLite leaves what was deleted in its file and its log. `secure_delete` misses copies that it has moved."""
    forget_the_deleted()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _delete_runs(runs: QuerySet[Run]) -> None:
    """What they spent still counts against its month's budget."""
    months = (
        Call.objects.filter(run__in=runs)
        .order_by()
        .values("run__workspace", month=TruncMonth("created_at", tzinfo=UTC))
    )
    for row in months.annotate(used=Sum(F("input_tokens") + F("output_tokens")), paid=Sum("cost", default=Decimal())):
        Spent.objects.create(
            workspace_id=row["run__workspace"], created_at=row["month"], tokens=row["used"], cost=row["paid"]
        )
    runs.delete()


def _forget_elsewhere(document: Document) -> None:
    """Other runs' prompts may hold its text: as an example, as a sample for a rubric, or as a person's edits."""
    id = str(document.pk)
    drawing = document.workspace.runs.filter(inputs__icontains=id).exclude(document=document)
    _delete_runs(drawing.filter(document=None, flow__in=["try_rubric", "propose"]))
    for run in drawing.filter(flow__in=["improve", "lab", "alternatives"]).order_by("document"):
        examples = [one for one in run.inputs.get("taste", {}).get("examples", ()) if one["document"] == id]
        for text in (example["text"].strip() for example in examples):
            with holding(run):
                end_runs(Run.objects.filter(pk=run.pk), Run.Status.CANCELLED, "example_deleted")
                # Format 0 is no release's, so the run can't be resumed with inputs that it never had.
                Run.objects.filter(pk=run.pk).update(inputs=_without(text, run.inputs), format=0)
                for call in run.calls.only("messages", "run"):
                    Call.objects.filter(pk=call.pk).update(messages=_without(text, call.messages))


def _without(example: str, data: Any) -> Any:
    """Where it stands whole: as a field of the inputs, or between its tags in a prompt."""
    tagged, gone = f">\n{example}\n</", f">\n{_GONE}\n</"
    return map_texts(data, lambda text: _GONE if text.strip() == example else text.replace(tagged, gone))
