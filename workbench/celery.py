"""The Celery app, and the two ways to run its worker."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from celery import Celery, signals
from django.conf import settings
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "workbench.settings")
os.environ["CELERY_SKIP_CHECKS"] = "true"  # The command has run them.
django.setup()

from revisions import tasks  # noqa: E402
from revisions.runtime import outbox, sweep  # noqa: E402
from revisions.runtime.advance import hand_back_runs  # noqa: E402
from revisions.runtime.database import survive  # noqa: E402
from revisions.runtime.leases import renewal_seconds  # noqa: E402
from revisions.services.runs import queue_is_reachable  # noqa: E402

TIDY_SECONDS, EMAIL_SECONDS = 600, 2

app = Celery("workbench")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@contextmanager
def _sweeping(heartbeat: Path | None = None) -> Iterator[None]:
    """Every worker sweeps for itself. A sweep sent through the broker would be lost along with the runs' messages."""
    stopped = threading.Event()

    def keep_sweeping() -> None:
        tidied, was_in_touch = time.monotonic(), True
        while not stopped.is_set():
            # A worker that no message can reach is no worker.
            in_touch = queue_is_reachable() and survive(sweep.report_alive, "Reporting to the database")
            if in_touch and heartbeat:
                survive(heartbeat.touch, "Touching the heartbeat file")
            # After an outage, other workers get one turn to renew their leases before those are taken.
            if in_touch and was_in_touch:
                survive(tasks.sweep, "The sweep")
            if time.monotonic() - tidied > TIDY_SECONDS and survive(sweep.tidy, "Tidying"):
                tidied = time.monotonic()
            was_in_touch = in_touch
            stopped.wait(renewal_seconds())
        survive(sweep.report_gone, "Reporting to the database")

    def keep_emailing() -> None:
        while not stopped.wait(EMAIL_SECONDS):
            survive(outbox.send_due, "Sending email")
            if connection.vendor == "postgresql":
                connection.close()  # The pool has few.

    sweeper = threading.Thread(target=keep_sweeping, name="sweep", daemon=True)
    sweeper.start()
    if settings.SENDS_EMAIL:  # In a thread of its own, so that a silent mail server holds up no run.
        threading.Thread(target=keep_emailing, name="email", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
        sweeper.join(3)


@contextmanager
def embedded_worker() -> Iterator[None]:
    worker = app.WorkController(pool_cls="threads", without_heartbeat=True, without_mingle=True, without_gossip=True)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    with _sweeping():
        try:
            yield
        finally:
            hand_back_runs()


def run_worker(heartbeat: Path | None) -> None:
    signals.worker_shutting_down.connect(lambda **_: hand_back_runs(), weak=False)
    # With a receiver here, Celery leaves the logs as the settings have them.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    with _sweeping(heartbeat):
        app.worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])
