"""A worker holds a run under a lease. The database is the truth, and its clock is the only one that counts."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction
from django.db.models import ExpressionWrapper, F, IntegerField, QuerySet
from django.db.models.functions import Now

from revisions.engine.briefs.brief import blanked
from revisions.models import Run
from revisions.models.prepared import fetch, first, update
from revisions.models.runs import UNFINISHED
from revisions.runtime.database import survive
from revisions.services import news
from revisions.services.exclusion import exclusively
from revisions.services.publishing import note_ending
from revisions.services.runs import end_runs, holding, requeue

WATCH_SECONDS = 0.3

_held: dict[uuid.UUID, Callable[[], object]] = {}
_keeper: threading.Thread | None = None
_guard = threading.Lock()


class LeaseLost(Exception):
    """The run was cancelled or handed to another worker, so this one may write no more."""


def renewal_seconds() -> float:
    return settings.LEASE.total_seconds() / 5


def claim(run_id: uuid.UUID | str, *, limited: bool = True) -> Run | None:
    """A message that arrives twice starts one worker. A run stays in line for its workspace's limit, or for another."""
    waiting = Run.objects.filter(pk=run_id, status=Run.Status.QUEUED)
    queued = first(
        lambda id: Run.objects.filter(pk=id, status=Run.Status.QUEUED).values_list("workspace", "after"),
        uuid.UUID(str(run_id)),
    )
    workspace, after = queued or (None, [])
    if not workspace or (after and Run.objects.filter(pk__in=after, status__in=UNFINISHED).exists()):
        return None
    lease = uuid.uuid4()
    with exclusively("runs", workspace):
        running = fetch(lambda id: _running().filter(workspace=id).values_list("flow"), workspace)
        if limited and len(running) >= settings.WORKSPACE_RUNS:
            waiting.update(due_at=Now())
            return None
        waiting.update(status=Run.Status.RUNNING, lease=lease, due_at=Now() + settings.LEASE)
        return first(
            lambda id, lease: Run.objects.select_related("document__edition__rubric").filter(pk=id, lease=lease),
            uuid.UUID(str(run_id)),
            lease,
        )


def hold(run: Run, seconds: float, *, has_progressed: bool) -> None:
    """Inside a transaction, keeps the lease from being taken until it commits."""

    def held(id: uuid.UUID, lease: uuid.UUID, seconds: float, kept: int) -> tuple[QuerySet[Run], dict[str, object]]:
        takeovers = ExpressionWrapper(F("takeovers") * kept, IntegerField())
        return Run.objects.filter(pk=id, lease=lease), {"seconds": seconds, "takeovers": takeovers}

    if not update(held, run, run.lease, seconds, int(not has_progressed)):
        raise LeaseLost


def release(run: Run) -> None:
    """Hands the run back unfinished."""
    requeue(Run.objects.filter(pk=run.pk, lease=run.lease))


def fail(run: Run, code: str, message: str, *, step: str = "") -> None:
    """Resuming the run will try `step` again."""
    message = blanked(message, run.private)  # A server's complaint may quote the prompt.
    with holding(run):
        if not end_runs(Run.objects.filter(pk=run.pk, lease=run.lease), Run.Status.FAILED, code, message):
            return
        news.run_ended(run, "failed")
        if step:
            Run.objects.filter(pk=run.pk).update(failed_step=step)
        if run.flow == "publish":
            note_ending(run)


def wait(run: Run, asking: object) -> None:
    with holding(run):
        if Run.objects.filter(pk=run.pk, lease=run.lease).update(status=Run.Status.WAITING, lease=None, asking=asking):
            news.run_asks(run)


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


def held_here() -> list[uuid.UUID]:
    with _guard:
        return list(_held)


def stop(leases: list[uuid.UUID]) -> None:
    with _guard:
        for lease in _held.keys() & leases:
            _held[lease]()


def _keep() -> None:
    global _keeper
    renewed = time.monotonic()
    while True:
        time.sleep(WATCH_SECONDS)
        with _guard:
            if not _held:
                _keeper = None
                break
        if time.monotonic() - renewed > renewal_seconds() and survive(_renew, "Renewing leases"):
            renewed = time.monotonic()
        survive(_stop_the_lost, "Watching leases")
    connection.close()


@transaction.atomic
def _renew() -> None:
    # Waiting for one locked run would let all the others lapse.
    free = _running().filter(lease__in=held_here()).select_for_update(skip_locked=True, no_key=True)
    Run.objects.filter(pk__in=free.values("pk")).update(due_at=Now() + settings.LEASE)


def _stop_the_lost() -> None:
    mine = held_here()
    stop(list(set(mine) - set(_running().values_list("lease", flat=True).filter(lease__in=mine))))


def _running() -> QuerySet[Run]:
    return Run.objects.filter(status=Run.Status.RUNNING).order_by()
