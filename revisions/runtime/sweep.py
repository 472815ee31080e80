"""Finds work that nobody is doing: runs whose lease lapsed, whose message was lost, or whose turn has come."""

import logging
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, Min, Q
from django.db.models.functions import Now

from revisions.models import Batch, Email, Invitation, Original, Receipt, Run, Scratch, Worker
from revisions.models.prepared import first
from revisions.models.runs import UNFINISHED
from revisions.runtime import leases
from revisions.runtime.context import PROCESS
from revisions.services.batches import FIRST_ROWS, feed
from revisions.services.runs import DELIVERY, queue, requeue

log = logging.getLogger(__name__)

MOST_TAKEOVERS = 3
RECEIPTS_LAST = timedelta(hours=24)
_IN_LINE = Q(status=Run.Status.QUEUED, due_at__lte=Now())
_GAVE_UP = "Its worker died again and again at the same step. Check the server's memory and log."


def report_alive() -> None:
    if not Worker.objects.filter(pk=PROCESS).update(due_at=Now() + settings.LEASE):
        Worker.objects.create(pk=PROCESS, due_at=Now() + settings.LEASE)


def report_gone() -> None:
    Worker.objects.filter(pk=PROCESS).delete()


def sweep() -> None:
    take_back_lapsed()
    # Sending no more than this worker could take keeps messages from piling up while all are busy.
    room = settings.WORKER_RUNS - len(leases.held_here())
    overdue = Run.objects.filter(status=Run.Status.QUEUED, due_at__lte=Now())
    for workspace in overdue.values("workspace").annotate(since=Min("queued_at")).order_by("since"):
        if room > 0:
            room -= send_next(workspace["workspace"], room)
    for batch in Batch.objects.filter(status=Batch.Status.RUNNING).values_list("pk", flat=True):
        feed(batch, most=FIRST_ROWS)


def take_back_lapsed() -> None:
    # This process knows that its own runs are alive, even after its computer has slept.
    lapsed = Run.objects.filter(status=Run.Status.RUNNING, due_at__lte=Now()).exclude(lease__in=leases.held_here())
    for run in lapsed.defer("inputs"):
        if run.takeovers >= MOST_TAKEOVERS:
            leases.fail(run, "worker_lost", _GAVE_UP)
            log.warning("run=%s failed: worker_lost", run.pk)
        elif requeue(lapsed.filter(pk=run.pk), takeovers=F("takeovers") + 1):
            log.warning("run=%s lost its worker, and is queued again", run.pk)


def send_next(workspace: UUID, most: int) -> int:
    """Sends for the workspace's oldest queued runs, as far as its limit allows. Returns how many."""
    if not first(lambda id: Run.objects.filter(_IN_LINE, workspace=id).values_list("pk")[:1], workspace):
        return 0
    runs = Run.objects.filter(workspace=workspace, status__in=(Run.Status.QUEUED, Run.Status.RUNNING))
    with transaction.atomic():
        room = min(most, max(settings.WORKSPACE_RUNS - runs.exclude(_IN_LINE).count(), 0))
        line = runs.filter(_IN_LINE).select_for_update(skip_locked=True, no_key=True)
        ids = list(line.values_list("pk", flat=True)[:room])
        Run.objects.filter(pk__in=ids).update(due_at=Now() + DELIVERY)
        queue(*ids)
    return len(ids)


def tidy() -> None:
    """Deletes what has expired. None of it is anyone's work."""
    Receipt.objects.filter(created_at__lt=Now() - RECEIPTS_LAST).delete()
    Original.objects.filter(document=None, created_at__lt=Now() - timedelta(days=1)).only("pk").delete()
    Invitation.objects.filter(expires_at__lt=Now() - timedelta(days=30)).delete()
    Email.objects.filter(created_at__lt=Now() - timedelta(days=30)).delete()
    Session.objects.filter(expire_date__lt=Now()).delete()
    Worker.objects.filter(due_at__lt=Now() - timedelta(hours=1)).delete()
    Scratch.objects.exclude(run__status__in=UNFINISHED).delete()
