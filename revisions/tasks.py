from celery import shared_task

from revisions.runtime import leases
from revisions.runtime.advance import advance as advance_run


@shared_task(name="revisions.advance")
def advance(run_id: str) -> None:
    advance_run(run_id)


@shared_task(name="revisions.sweep")
def sweep() -> None:
    leases.sweep()
