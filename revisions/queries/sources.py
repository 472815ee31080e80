from django.db.models import QuerySet

from revisions.engine.evidence.claims import standing
from revisions.models import Claim, Document, Source
from revisions.models.prepared import fetch, first


def sources_of(document: Document) -> QuerySet[Source]:
    return (
        document.sources.filter(withdrawn=False)
        .select_related("run")
        .defer("text", "excerpts", "run__inputs", "run__outcome")
    )


def settled(source: Source) -> Source:
    """Not to be saved. One whose run broke off will never be read."""
    if source.status == Source.State.PENDING and not (source.run and source.run.unfinished):
        source.refresh_from_db(fields=["status", "reason"])
        if source.status == Source.State.PENDING:
            source.status, source.reason = Source.State.REJECTED, "Reading it was interrupted. Add it again."
    return source


def claims_of(document: Document) -> list[Claim]:
    """Without verdicts that rest on a source that has been withdrawn."""
    return standing(
        fetch(
            lambda id: (
                Claim.objects.filter(document=id)
                .exclude(source__withdrawn=True)
                .select_related("source")
                .defer("source__text", "source__excerpts")
            ),
            document,
        )
    )


def has_sources(document: Document) -> bool:
    return bool(first(lambda id: Source.objects.filter(document=id, withdrawn=False).values_list("pk")[:1], document))
