"""The Celery app, and the two ways to run its worker."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import django
from celery import Celery, signals
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workbench.settings")
django.setup()

from revisions import tasks  # noqa: E402
from revisions.runtime import leases  # noqa: E402
from revisions.runtime.advance import hand_back_runs  # noqa: E402

log = logging.getLogger(__name__)

app = Celery("workbench")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@contextmanager
def _sweeping() -> Iterator[None]:
    """Every worker sweeps for itself. A sweep sent through the broker would be lost along with the runs' messages."""
    stopped = threading.Event()

    def keep_sweeping() -> None:
        while not stopped.wait(leases.SWEEP_SECONDS):
            try:
                tasks.sweep()
            except Exception:
                log.exception("The sweep failed; trying again.")
                connection.close()

    threading.Thread(target=keep_sweeping, name="sweep", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


@contextmanager
def embedded_worker() -> Iterator[None]:
    worker = app.WorkController(pool_cls="threads", without_heartbeat=True, without_mingle=True, without_gossip=True)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    with _sweeping():
        try:
            yield
        finally:
            hand_back_runs()


def run_worker() -> None:
    signals.worker_shutting_down.connect(lambda **_: hand_back_runs(), weak=False)
    with _sweeping():
        app.worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--loglevel=WARNING"])
