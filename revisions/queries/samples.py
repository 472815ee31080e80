"""Versions to try a rubric on."""

from django.db.models import F, Q, QuerySet

from revisions.engine.flows.try_rubric import Sample
from revisions.models import Document, Version, Workspace
from revisions.queries.documents import brief_of

MOST_DOCUMENTS = 15


def versions_to_try(workspace: Workspace) -> QuerySet[Version]:
    """The first text, the baseline and the candidate of the latest documents."""
    latest = workspace.documents.exclude(place=Document.Place.BIN).order_by("-updated_at")[:MOST_DOCUMENTS]
    telling = Q(number=1) | Q(number=F("document__manager__baseline")) | Q(number=F("document__manager__candidate"))
    rows = Version.objects.filter(telling, document__in=list(latest.values_list("pk", flat=True)))
    return rows.select_related("document").only("number", "document__title").order_by("-document__updated_at", "number")


def sample_of(version: Version) -> Sample:
    brief, label = brief_of(version.document, version.number), f"v{version.number} of {version.document.title}"
    given = {"task": brief.task, "material": brief.material, "own_draft": brief.own_draft}
    return Sample(label=label, text=version.text, document=str(version.document_id), **given)
