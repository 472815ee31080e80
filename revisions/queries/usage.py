"""What a workspace's calls have cost, by the calendar month in UTC."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from revisions.models import Call, Run, Spent, Step, Workspace
from revisions.models.prepared import fetch

GROUPS = {"model": "model", "role": "role", "shape": "run__shape"}


def month_of(day: date | None = None) -> tuple[datetime, datetime]:
    day = day or timezone.now()
    start = datetime(day.year, day.month, 1, tzinfo=UTC)
    return start, (start + timedelta(days=32)).replace(day=1)


def _calls(workspace: UUID, day: date | None) -> QuerySet[Call]:
    start, end = month_of(day)
    return Call.objects.filter(run__workspace=workspace, created_at__gte=start, created_at__lt=end).order_by()


def spent_in(workspace: UUID, day: date | None = None) -> tuple[int, Decimal]:
    """Tokens and cost, with those of documents that have been deleted."""
    paid = Sum("cost", default=Decimal())
    kept = _calls(workspace, day).aggregate(used=Sum(F("input_tokens") + F("output_tokens"), default=0), paid=paid)
    tokens, cost = spent_on_deleted(workspace, day)
    return kept["used"] + tokens, kept["paid"] + cost


def spent_on_deleted(workspace: UUID, day: date | None) -> tuple[int, Decimal]:
    """Only these two sums outlast a document."""
    start, end = month_of(day)
    gone = Spent.objects.filter(workspace=workspace, created_at__gte=start, created_at__lt=end)
    deleted = gone.aggregate(used=Sum("tokens", default=0), paid=Sum("cost", default=Decimal()))
    return deleted["used"], deleted["paid"]


def is_over_budget(workspace: UUID) -> bool:
    [(most_tokens, most_cost)] = fetch(
        lambda id: Workspace.objects.filter(pk=id).values_list("monthly_tokens", "monthly_cost"), workspace
    )
    if most_tokens is None and most_cost is None:
        return False
    tokens, cost = spent_in(workspace)
    return (most_tokens is not None and tokens >= most_tokens) or (most_cost is not None and cost >= most_cost)


def totals_by(group: str, workspace: UUID, day: date | None) -> list[dict[str, Any]]:
    totals = (
        _calls(workspace, day)
        .values(name=F(GROUPS[group]))
        .annotate(
            runs=Count("run", distinct=True),
            calls=Count("pk"),
            read=Sum("input_tokens"),
            written=Sum("output_tokens"),
            time=Sum("seconds"),
            paid=Sum("cost"),
            unpriced=Count("pk", filter=Q(cost=None)),
        )
    )
    return [dict(row) for row in totals.order_by("-read", "name")]


def replanning(workspace: UUID, day: date | None) -> tuple[int, int]:
    """How many deliberate runs replanned, and how many there were."""
    start, end = month_of(day)
    runs = Run.objects.filter(workspace=workspace, shape="deliberate", created_at__gte=start, created_at__lt=end)
    return runs.filter(Exists(Step.objects.filter(run=OuterRef("pk"), action="replan"))).count(), runs.count()
