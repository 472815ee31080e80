from django.db.models import QuerySet

from revisions.models import Destination, Publication, Workspace


def destinations_of(workspace: Workspace) -> QuerySet[Destination]:
    return workspace.destinations.filter(removed=False)


def publications_of(workspace: Workspace) -> QuerySet[Publication]:
    rows = workspace.publications.select_related("destination", "run", "author").defer("run__inputs")
    return rows.prefetch_related("deliveries", "releases__author")


def settled(publication: Publication) -> Publication:
    """Not yet saved. One whose run broke off is held if the gate was open, and has failed if it was being sent."""
    run, stage = publication.run, Publication.Stage
    if publication.status in (stage.CHECKING, stage.SENDING) and not (run and run.unfinished):
        if any(not delivery.error for delivery in publication.deliveries.all()):
            publication.status = stage.SENT
        elif publication.status == stage.SENDING:
            publication.status = stage.FAILED
        else:
            why = f" {run.error}" if run and run.error else ""
            publication.status, publication.concerns = (
                stage.HELD,
                [*publication.concerns, f"The check didn't finish.{why}"],
            )
    return publication


def concerns_now(publication: Publication) -> list[str]:
    """Those that depend on what else has happened."""
    document, number = publication.document, publication.version
    twins = document.publications.filter(version=number, destination=publication.destination_id).exclude(
        pk=publication.pk
    )
    repeats = twins.filter(status__in=[Publication.Stage.SENDING, Publication.Stage.SENT]).count()
    concerns = [
        f"v{number} is not the baseline; v{document.manager.baseline} is."
        if number != document.manager.baseline
        else "",
        f"v{number} has been sent to this destination already{f', {repeats} times' * (repeats > 1)}."
        if repeats
        else "",
    ]
    return list(filter(None, concerns))
