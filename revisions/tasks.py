from celery import shared_task

from revisions.runtime.advance import advance as advance_run
from revisions.runtime.sweep import sweep as sweep_runs


@shared_task(name="revisions.advance")
def advance(run_id: str) -> None:
    advance_run(run_id)


@shared_task(name="revisions.sweep")
def sweep() -> None:
    sweep_runs()
