"""The engine's `Runtime`: each step is stored once, and only while the lease holds."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, ParamSpec, TypeVar, get_type_hints

from django.db import transaction
from django.utils import timezone
from pydantic import TypeAdapter
from pydantic_core import to_json, to_jsonable_python

from revisions.engine.base.paths import StepPath
from revisions.engine.base.values import Value
from revisions.engine.planning.outline import Answer, Asking
from revisions.engine.ports import Change, Effect, LimitReached, Prompt, Reply
from revisions.engine.revision.state import StopReason
from revisions.models import Call, Run, Step
from revisions.models.prepared import fetch, insert
from revisions.queries.connections import choices
from revisions.runtime.budget import Budget
from revisions.runtime.calls import Caller, store_call
from revisions.runtime.changes import Changes
from revisions.runtime.database import in_database
from revisions.runtime.effects import perform
from revisions.runtime.leases import WATCH_SECONDS, LeaseLost, hold

P = ParamSpec("P")
T = TypeVar("T")
V = TypeVar("V", bound=Value)
Key = tuple[StepPath, str]


class Waiting(Exception):
    """The run can't go on without a person. Its argument says what it wants."""


class _Done:
    """The results of the steps that had finished when this turn began."""

    def __init__(self, results: dict[tuple[str, str], Any]) -> None:
        self._results = results

    def __contains__(self, key: Key) -> bool:
        return (key[0].key, key[1]) in self._results

    def __getitem__(self, key: Key) -> Any:
        return self._results[key[0].key, key[1]]


class StoredRuntime:
    """A step that only computes is written along with the next that calls or saves, which halves the transactions."""

    def __init__(self, run: Run, changes: Changes) -> None:
        self._run, self._changes = run, changes
        stored = fetch(lambda id: Step.objects.filter(run=id), run)
        if any(not step.finished_at for step in stored):
            with transaction.atomic():
                hold(run, run.seconds, has_progressed=False)
                run.steps.filter(finished_at=None).delete()
        self._done = _Done({(step.path, step.arguments): step.result for step in stored if step.finished_at})
        self._unwritten: list[Step] = []
        self._beginning: list[Step] = []
        self._tried: set[Key] = set()
        self._writing = asyncio.Lock()
        self._budget = Budget(run)
        self._caller = Caller(run, choices(), self._budget)

    @property
    def limit_reached(self) -> StopReason | None:
        return self._budget.reached

    async def ask(self, path: StepPath, prompt: Prompt) -> Reply:
        if (key := _key(path, prompt)) in self._done:
            return Reply.model_validate(self._done[key])
        await self._begin(key)
        call, reply = await self._caller.call(path, prompt)
        await in_database(self._store, self._take(self._row(key, reply)), call)
        return reply

    async def step(self, path: StepPath, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := _key(path, work.__name__, args, kwargs)) in self._done:
            stored: T = _result_type(work).validate_python(self._done[key])
            return stored
        result = await asyncio.to_thread(work, *args, **kwargs)
        self._unwritten.append(self._row(key, result))
        return result

    async def save(self, path: StepPath, change: Change) -> int:
        if (key := _key(path, change)) in self._done:
            return int(self._done[key])
        return await in_database(self._save, key, change, self._take())

    async def perform(self, path: StepPath, effect: Effect, answer: type[V]) -> V:
        if (key := _key(path, effect)) in self._done:
            return answer.model_validate(self._done[key])
        await self._begin(key)
        result = answer.model_validate(await perform(self._run, effect))
        await in_database(self._store, self._take(self._row(key, result)))
        return result

    async def wait_for_person(self, path: StepPath, asking: Asking) -> Answer:
        if path.key in self._run.answers:
            return Answer.model_validate(self._run.answers[path.key])
        await in_database(self._store, self._take())
        raise Waiting({"path": path.key, **asking.model_dump()})

    async def unless_cancelled(self, path: StepPath, step: str, work: Callable[[], Awaitable[None]]) -> bool:
        """How it ended is stored, so that a replay doesn't heed a cancellation that came later."""
        if (key := _key(path, step)) in self._done:
            if self._done[key]:
                await work()
            return bool(self._done[key])
        cancelled = Run.objects.filter(pk=self._run.pk).values_list("cancelled_steps", flat=True).get
        task: asyncio.Future[None] | None = None
        try:
            while not (task and task.done()) and step not in await in_database(cancelled):
                task = task or asyncio.ensure_future(work())
                await asyncio.wait([task], timeout=WATCH_SECONDS)
            finished = task is not None and task.done() and task.result() is None
        finally:
            if task and task.cancel():
                await asyncio.gather(task, return_exceptions=True)
        await in_database(self._store, self._take(self._row(key, finished)))
        return finished

    def corrections(self, step: StepPath) -> list[str]:
        return list(self._run.corrections.get(step.key, ()))

    async def gather(self, *work: Awaitable[Any]) -> list[Any]:
        tasks = [asyncio.ensure_future(piece) for piece in work]
        try:
            return await asyncio.gather(*tasks)
        except LimitReached:
            raise  # The calls that did fit the budget are paid for, so they may finish.
        except BaseException:
            for task in tasks:
                task.cancel()
            raise
        finally:
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _begin(self, key: Key) -> None:
        """Also stores every step before it, so nothing is asked or looked up until the plan is on record."""
        self._beginning.append(self._row(key, finished=False))
        await asyncio.sleep(0)  # Lets the calls that begin beside this one share its transaction.
        async with self._writing:
            if beginning := self._beginning:
                self._beginning = []
                await in_database(self._store, self._take(*beginning))

    def _row(self, key: Key, result: object = None, *, finished: bool = True) -> Step:
        fields = {"result": to_jsonable_python(result), "finished_at": timezone.now()} if finished else {}
        return Step(run=self._run, arguments=key[1], **Step.columns(key[0]), **fields)

    def _take(self, *more: Step) -> list[Step]:
        steps, self._unwritten = [*self._unwritten, *more], []
        return steps

    def _save(self, key: Key, change: Change, steps: list[Step]) -> int:
        with self._changes.lock_for(change):
            hold(self._run, self._budget.seconds, has_progressed=True)
            # If the database was lost while an earlier attempt committed, only it knows whether that took effect.
            if key in self._tried and (step := self._run.steps.filter(path=key[0].key, arguments=key[1]).first()):
                return int(step.result or 0)
            self._tried.add(key)
            number = self._changes.apply(change)
            self._write([*steps, self._row(key, number)])
        return number

    def _store(self, steps: list[Step], call: Call | None = None) -> None:
        try:
            with transaction.atomic():
                hold(self._run, self._budget.seconds, has_progressed=any(step.finished_at for step in steps))
                self._write(steps)
                if call:
                    store_call(call)
        except LeaseLost:
            if call:  # It was paid for, so it belongs on record.
                call.error = "The reply came after the run had stopped or moved to another worker."
                store_call(call)
            raise

    def _write(self, steps: list[Step]) -> None:
        finish = "(run_id, path, arguments) DO UPDATE SET result = excluded.result, finished_at = excluded.finished_at"
        insert(steps, on_conflict=finish)


def _key(path: StepPath, *arguments: object) -> Key:
    return path, hashlib.sha256(to_json(arguments)).hexdigest()


@cache
def _result_type(work: Callable[..., Any]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(work)["return"])
