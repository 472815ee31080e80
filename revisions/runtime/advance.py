"""Takes a queued run as far as it goes. Resuming is the same thing: finished steps return at once."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from uuid import UUID

from revisions.engine.base.values import Value
from revisions.engine.flows.alternatives import Choosing, alternatives
from revisions.engine.flows.answer import Inquiry, answer
from revisions.engine.flows.improve import improve
from revisions.engine.flows.lab import Lab, Rewording, lab, reword_task
from revisions.engine.flows.propose import Unread, propose
from revisions.engine.flows.publish import Publishing, publish
from revisions.engine.flows.read_source import read_source
from revisions.engine.flows.suggest import Wanted, suggest
from revisions.engine.flows.try_judge import Trial, try_judge
from revisions.engine.flows.try_rubric import Tryout, try_rubric
from revisions.engine.ports import Fetch, FlowFailed, LimitReached, Runtime
from revisions.engine.revision.job import Job
from revisions.llm.chat import ModelFault
from revisions.models import Batch, BatchRow, Run, Scratch
from revisions.models.prepared import fetch, first
from revisions.runtime import leases, slots
from revisions.runtime.changes import (
    AnswerChanges,
    Changes,
    DocumentChanges,
    OutcomeChanges,
    PublicationChanges,
    SourceChanges,
    TrialChanges,
)
from revisions.runtime.context import current_run
from revisions.runtime.database import OUTAGES, in_database
from revisions.runtime.steps import StoredRuntime, Waiting
from revisions.runtime.sweep import send_next
from revisions.services.batches import FIRST_ROWS, feed
from revisions.services.runs import queue

log = logging.getLogger(__name__)

Flow = Callable[[Runtime, Any], Coroutine[Any, Any, None]]
# Each with the type of its frozen inputs, and what carries out its writes.
FLOWS: dict[str, tuple[Flow, type[Value], Callable[[Run, Any], Changes]]] = {
    "improve": (improve, Job, DocumentChanges),
    "try_judge": (try_judge, Trial, TrialChanges),
    "suggest": (suggest, Wanted, OutcomeChanges),
    "try_rubric": (try_rubric, Tryout, OutcomeChanges),
    "propose": (propose, Unread, OutcomeChanges),
    "reword_task": (reword_task, Rewording, OutcomeChanges),
    "answer": (answer, Inquiry, AnswerChanges),
    "alternatives": (alternatives, Choosing, OutcomeChanges),
    "lab": (lab, Lab, OutcomeChanges),
    "read_source": (read_source, Fetch, SourceChanges),
    "publish": (publish, Publishing, PublicationChanges),
}

_closing = threading.Event()
_advancing: set[threading.Thread] = set()
_loop: asyncio.AbstractEventLoop | None = None
_guard = threading.Lock()


def advance(run_id: UUID | str, *, foreground: bool = False) -> None:
    """Returns when the run has ended or been handed back. A foreground run neither waits in line nor moves it."""
    _advancing.add(threading.current_thread())
    try:
        if not _closing.is_set():
            asyncio.run_coroutine_threadsafe(_advance(run_id, foreground), _shared_loop()).result()
    finally:
        _advancing.discard(threading.current_thread())


def hand_back_runs() -> None:
    """For a worker that is shutting down. Celery's thread pool can't interrupt a task, and exiting would fail it."""
    _closing.set()
    deadline = time.monotonic() + 15
    while _advancing and time.monotonic() < deadline:
        leases.stop(leases.held_here())
        time.sleep(0.05)
    slots.wait_until_returned(2)


def _shared_loop() -> asyncio.AbstractEventLoop:
    """One for all of a process's runs: a loop each would cost three file descriptors and a fight for the GIL."""
    global _loop
    with _guard:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            _loop.set_default_executor(ThreadPoolExecutor(32, "checks"))
            threading.Thread(target=_loop.run_forever, name="flows", daemon=True).start()
        return _loop


async def _advance(run_id: UUID | str, foreground: bool) -> None:
    current_run.set(str(run_id))
    try:
        if run := await in_database(leases.claim, run_id, limited=not foreground):
            log.info("started")
            await _conclude(run)
            log.info("left as %s", await in_database(_clear_up, run, foreground))
    except OUTAGES:
        log.warning("lost the database; the sweep will queue it again")


async def _conclude(run: Run) -> None:
    if run.format != Run.FORMAT or run.flow not in FLOWS:
        message = "Another release started this run. Its versions are kept; start a new run."
        return await in_database(leases.fail, run, "incompatible", message)
    task, loop = asyncio.create_task(_follow_the_flow(run)), asyncio.get_running_loop()
    try:
        with leases.kept(run, stop=lambda: loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())):
            await task
    except (asyncio.CancelledError, leases.LeaseLost):
        await in_database(leases.release, run)
    except Waiting as waiting:
        await in_database(leases.wait, run, waiting.args[0])
    except ModelFault as fault:
        await in_database(leases.fail, run, fault.code, str(fault))
    except FlowFailed as failure:
        await in_database(leases.fail, run, "no_text", str(failure), step=failure.step.key if failure.step else "")
    except LimitReached as limit:
        advice = "it had a draft. It can go on with a higher one." if run.flow == "improve" else "it had finished."
        message = f"The run reached a limit before {advice}"
        spent = "The workspace's budget for this month is spent. An owner can raise it on the Usage page."
        await in_database(leases.fail, run, str(limit), spent if str(limit) == "monthly_budget" else message)
    except OUTAGES:
        raise
    except Exception:
        log.exception("met an error in the workbench")
        message = "Something went wrong in the workbench itself; the server's log says what."
        await in_database(leases.fail, run, "internal_error", message)


async def _follow_the_flow(run: Run) -> None:
    flow, inputs, changes = FLOWS[run.flow]
    job = inputs.model_validate(run.inputs)
    await flow(await in_database(StoredRuntime, run, changes(run, job)), job)


def _clear_up(run: Run, foreground: bool) -> str:
    """Returns the run's status and stop reason."""
    Scratch.objects.filter(run=run, run__lease=None).delete()
    if not foreground and not _closing.is_set():
        send_next(run.workspace_id, 1)
        for batch in fetch(lambda id: BatchRow.objects.filter(run=id).values_list("batch", flat=True), run):
            feed(batch)
        if run.flow == "try_judge":  # Whatever waited for it needn't wait for the sweep too.
            queue(*Run.objects.filter(status=Run.Status.QUEUED).exclude(after=[]).values_list("pk", flat=True))
            for batch in Batch.objects.filter(status=Batch.Status.RUNNING).values_list("pk", flat=True):
                feed(batch, most=FIRST_ROWS)
    return " ".join(first(lambda id: Run.objects.filter(pk=id).values_list("status", "stop_reason"), run) or ()).strip()
