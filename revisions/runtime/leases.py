"""A worker holds a run under a lease. The database is the truth; a message is only a nudge."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error, connection
from django.db.models import F
from django.utils import timezone

from revisions.models import Run
from revisions.services.manager import managing
from revisions.services.runs import DELIVERY, end_runs, queue

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 3.0
WATCH_SECONDS = 0.3
SWEEP_SECONDS = 3.0
MOST_TAKEOVERS = 3

_held: dict[uuid.UUID, Callable[[], object]] = {}
_keeper: threading.Thread | None = None
_guard = threading.Lock()


class LeaseLost(Exception):
    """The run was cancelled or handed to another worker, so this one may write no more."""


def claim(run_id: uuid.UUID | str) -> Run | None:
    """One conditional UPDATE, so a message that arrives twice starts one worker."""
    lease = uuid.uuid4()
    waiting = Run.objects.filter(pk=run_id, status=Run.Status.QUEUED)
    waiting.update(status=Run.Status.RUNNING, lease=lease, due_at=timezone.now() + LEASE)
    return Run.objects.filter(pk=run_id, lease=lease).first()


def hold(run: Run, **changes: object) -> None:
    """Inside a transaction, keeps the lease from being taken until it commits."""
    if not Run.objects.filter(pk=run.pk, lease=run.lease).update(due_at=timezone.now() + LEASE, **changes):
        raise LeaseLost


def release(run: Run) -> None:
    """Hands the run back unfinished, for the next sweep to queue."""
    Run.objects.filter(pk=run.pk, lease=run.lease).update(status=Run.Status.QUEUED, lease=None, due_at=timezone.now())


def fail(run: Run, code: str, message: str) -> None:
    assert run.document
    with managing(run.document):
        end_runs(Run.objects.filter(pk=run.pk, lease=run.lease), Run.Status.FAILED, code, message)


@contextmanager
def kept(run: Run, stop: Callable[[], object]) -> Iterator[None]:
    """Has a thread renew the lease, and call `stop` if it is lost."""
    global _keeper
    assert run.lease
    with _guard:
        _held[run.lease] = stop
        if _keeper is None:
            _keeper = threading.Thread(target=_keep, name="leases", daemon=True)
            _keeper.start()
    try:
        yield
    finally:
        with _guard:
            del _held[run.lease]


def stop_all() -> None:
    with _guard:
        for stop in _held.values():
            stop()


def _keep() -> None:
    global _keeper
    renewed = time.monotonic()
    while True:
        time.sleep(WATCH_SECONDS)
        with _guard:
            if not (leases := list(_held)):
                _keeper = None
                break
        try:
            runs = Run.objects.filter(lease__in=leases)
            if time.monotonic() - renewed > RENEW_SECONDS:
                runs.update(due_at=timezone.now() + LEASE)
                renewed = time.monotonic()
            lost = set(leases) - set(runs.values_list("lease", flat=True))
        except Error:
            log.warning("Leases couldn't be renewed; trying again.")
            connection.close()
            continue
        with _guard:
            for lease in lost & _held.keys():
                _held[lease]()
    connection.close()


def sweep() -> None:
    """Queues again each run whose lease lapsed or whose message was lost."""
    now = timezone.now()
    overdue = Run.objects.filter(status__in=(Run.Status.QUEUED, Run.Status.RUNNING), due_at__lt=now)
    for run in overdue.defer("inputs"):
        lapsed = run.status == Run.Status.RUNNING
        if lapsed and run.takeovers >= MOST_TAKEOVERS:
            fail(
                run,
                "worker_lost",
                "Its worker died again and again at the same step. Check the server's memory and log.",
            )
        elif overdue.filter(pk=run.pk, status=run.status).update(
            status=Run.Status.QUEUED, lease=None, due_at=now + DELIVERY, takeovers=F("takeovers") + int(lapsed)
        ):
            queue(run.pk)
