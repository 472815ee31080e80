"""Takes a queued run as far as it goes. Resuming is the same thing: finished steps return at once."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError

from revisions.engine.flows.improve import improve
from revisions.engine.plan import Job
from revisions.engine.ports import FlowFailed, LimitReached, Runtime
from revisions.llm.chat import ModelFault
from revisions.models import Run, Scratch
from revisions.runtime import leases
from revisions.runtime.steps import StoredRuntime

log = logging.getLogger(__name__)

FLOWS: dict[str, tuple[Callable[[Runtime, Any], Coroutine[Any, Any, None]], type[Job]]] = {"improve": (improve, Job)}


_closing = threading.Event()
_advancing: set[threading.Thread] = set()


def advance(run_id: UUID | str) -> None:
    _advancing.add(threading.current_thread())
    try:
        if not _closing.is_set() and (run := leases.claim(run_id)):
            _advance(run)
    finally:
        _advancing.discard(threading.current_thread())


def hand_back_runs() -> None:
    """For a worker that is shutting down. Celery's thread pool can't interrupt a task, and exiting would fail it."""
    _closing.set()
    deadline = time.monotonic() + 15
    while _advancing and time.monotonic() < deadline:
        leases.stop_all()
        time.sleep(0.05)


def _advance(run: Run) -> None:
    if run.format != Run.FORMAT or run.flow not in FLOWS:
        leases.fail(run, "incompatible", "Another release started this run. Its versions are kept; start a new run.")
        return
    try:
        flow, inputs = FLOWS[run.flow]
        job = inputs.model_validate(run.inputs)
        asyncio.run(_under_lease(run, flow(StoredRuntime(run, job.brief), job)))
    except (asyncio.CancelledError, leases.LeaseLost):
        leases.release(run)
    except ModelFault as fault:
        leases.fail(run, fault.code, str(fault))
    except FlowFailed as failure:
        run.steps.filter(path__startswith=f"{failure.redo}/").update(finished_at=None)
        leases.fail(run, "no_text", str(failure))
    except LimitReached as limit:
        leases.fail(run, str(limit), "The run reached a limit before it had a draft. Start one with higher limits.")
    except (OperationalError, InterfaceError):
        log.warning("Run %s lost the database; the sweep will queue it again.", run.pk)
        return
    except Exception:
        log.exception("Run %s failed.", run.pk)
        leases.fail(run, "internal_error", "Something went wrong in the workbench itself; the server's log says what.")
    Scratch.objects.filter(run=run, run__lease=None).delete()


async def _under_lease(run: Run, flow: Coroutine[Any, Any, None]) -> None:
    task, loop = asyncio.create_task(flow), asyncio.get_running_loop()
    with leases.kept(run, stop=lambda: loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())):
        await task
