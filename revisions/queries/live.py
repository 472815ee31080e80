"""What open pages need to know, for any number of them in a few queries."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from revisions.models import Activity, Document, Membership, Run
from revisions.models.runs import UNFINISHED


class Sight(NamedTuple):
    stamp: datetime
    state: int
    progress: tuple[str, float] | None
    """Of the unfinished run, if there is one. It changes with every step."""
    text: str


def sights_of(documents: Collection[UUID]) -> dict[UUID, Sight]:
    runs = Run.objects.filter(document__in=documents, status__in=UNFINISHED).order_by()
    running = {
        document: ((status, seconds), text or "")
        for document, status, seconds, text in runs.values_list("document", "status", "seconds", "scratch__text")
    }
    rows = Document.objects.filter(pk__in=documents).values_list("pk", "updated_at", "manager__state")
    return {id: Sight(stamp, state, *running.get(id, (None, ""))) for id, stamp, state in rows}


def current_members(memberships: Collection[UUID]) -> set[UUID]:
    return set(Membership.objects.filter(pk__in=memberships, user__is_active=True).values_list("pk", flat=True))


def news_of(since: Mapping[UUID, datetime]) -> dict[UUID | None, list[Activity]]:
    """Each document's activity, oldest first, from at least as far back as its time."""
    found = defaultdict(list)
    if since:
        rows = Activity.objects.filter(document__in=since, created_at__gt=min(since.values()))
        for row in rows.select_related("author").defer("detail").order_by("created_at"):
            found[row.document_id].append(row)
    return found
