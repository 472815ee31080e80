"""How the installation is doing. It is read from the database, so any web process answers for all the workers."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import BooleanField, Count, ExpressionWrapper, Min, Q, Sum
from django.db.models.functions import Now
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from revisions.models import Call, Email, Run, Slot, Worker


def living_workers() -> int:
    return Worker.objects.filter(due_at__gt=Now()).count()


class Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("workbench_workers", "Workers that are alive.", living_workers())
        unsent = Email.objects.filter(status=Email.Status.WAITING).exclude(error="").count()
        yield GaugeMetricFamily("workbench_emails_retrying", "Emails that will be tried again.", unsent)
        yield from self._runs()
        yield from self._calls()

    def _runs(self) -> Iterator[Metric]:
        oldest = Run.objects.filter(status=Run.Status.QUEUED).aggregate(since=Min("queued_at"))["since"]
        age = max(timezone.now() - oldest, timedelta()).total_seconds() if oldest else 0
        yield GaugeMetricFamily("workbench_queue_age_seconds", "How long the oldest queued run has waited.", age)

        # Gauges, because resuming a run takes it out of the failed ones again.
        runs = GaugeMetricFamily("workbench_runs", "Runs, by status.", labels=["status"])
        failed = GaugeMetricFamily("workbench_failed_runs", "Runs that have failed, by cause.", labels=["reason"])
        totals = dict.fromkeys(Run.Status.values, 0)
        for status, reason, count in Run.objects.order_by().values_list("status", "stop_reason").annotate(Count("pk")):
            totals[status] += count
            if status == Run.Status.FAILED:
                failed.add_metric([reason], count)
        for status, count in totals.items():
            runs.add_metric([status], count)
        yield from (runs, failed)

    def _calls(self) -> Iterator[Metric]:
        live = Slot.objects.filter(due_at__gt=Now())
        now = GaugeMetricFamily("workbench_open_calls", "Calls under way, or waiting for a slot.", labels=["state"])
        now.add_metric(["under_way"], live.filter(held=True).count())
        now.add_metric(["waiting"], live.filter(held=False).count())
        yield now

        labels = ["role", "model", "outcome"]
        calls = CounterMetricFamily("workbench_calls", "Requests to models.", labels=labels)
        seconds = CounterMetricFamily("workbench_call_seconds", "Time in requests to models.", labels=labels)
        tokens = CounterMetricFamily("workbench_tokens", "Tokens read and written.", labels=[*labels, "direction"])
        rows = Call.objects.order_by().annotate(answered=ExpressionWrapper(Q(error=""), BooleanField()))
        sums = Count("pk"), Sum("seconds"), Sum("input_tokens"), Sum("output_tokens")
        for role, model, answered, count, time, read, written in rows.values_list("role", "model", "answered").annotate(
            *sums
        ):
            values = [role, model, "answered" if answered else "failed"]
            calls.add_metric(values, count)
            seconds.add_metric(values, time)
            tokens.add_metric([*values, "input"], read)
            tokens.add_metric([*values, "output"], written)
        yield from (calls, seconds, tokens)
