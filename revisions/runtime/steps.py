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

from revisions.engine.brief import Brief
from revisions.engine.ports import Change, LimitReached, Prompt, Reply
from revisions.engine.revising import StopReason
from revisions.models import Call, Run, Step
from revisions.queries.connections import choices
from revisions.runtime.budget import Budget
from revisions.runtime.calls import Caller, store_call
from revisions.runtime.changes import apply_change
from revisions.runtime.database import in_database
from revisions.runtime.leases import hold
from revisions.services.manager import managing

P = ParamSpec("P")
T = TypeVar("T")
Key = tuple[str, str]


class StoredRuntime:
    def __init__(self, run: Run, brief: Brief) -> None:
        self._run, self._brief = run, brief
        with transaction.atomic():
            hold(run, seconds=run.seconds)
            run.steps.filter(finished_at=None).delete()
        self._tried: set[Key] = set()
        self._done: dict[Key, Any] = {(step.path, step.arguments): step.result for step in run.steps.all()}
        self._budget = Budget(run)
        self._caller = Caller(run, choices(), self._budget)

    @property
    def limit_reached(self) -> StopReason | None:
        return self._budget.reached

    async def ask(self, path: str, prompt: Prompt) -> Reply:
        if (key := _key(path, prompt)) in self._done:
            return Reply.model_validate(self._done[key])
        await in_database(self._store, key, finished=False)
        return await self._caller.call(path, prompt, lambda call, reply: in_database(self._store, key, reply, call))

    async def step(self, path: str, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := _key(path, work.__name__, args, kwargs)) in self._done:
            stored: T = _result_type(work).validate_python(self._done[key])
            return stored
        result = await asyncio.to_thread(work, *args, **kwargs)
        await in_database(self._store, key, result)
        return result

    async def save(self, path: str, change: Change) -> int:
        if (key := _key(path, change)) in self._done:
            return int(self._done[key])
        return await in_database(self._save, key, change)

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

    def _save(self, key: Key, change: Change) -> int:
        assert self._run.document
        with managing(self._run.document):
            hold(self._run, takeovers=0, seconds=self._budget.seconds)
            # If the database was lost while an earlier attempt committed, only it knows whether that took effect.
            if key in self._tried and (step := self._run.steps.filter(path=key[0], arguments=key[1]).first()):
                return int(step.result or 0)
            self._tried.add(key)
            number = apply_change(self._run, self._run.document, self._brief, change)
            self._write(key, number, finished=True)
        return number

    def _store(self, key: Key, result: object = None, call: Call | None = None, *, finished: bool = True) -> None:
        with transaction.atomic():
            hold(self._run, seconds=self._budget.seconds, **({"takeovers": 0} if finished else {}))
            self._write(key, result, finished=finished)
            if call:
                store_call(call)

    def _write(self, key: Key, result: object, *, finished: bool) -> None:
        fields = {"result": to_jsonable_python(result), "finished_at": timezone.now()} if finished else {}
        step = Step(run=self._run, path=key[0], arguments=key[1], **fields)
        identity = ["run", "path", "arguments"]
        Step.objects.bulk_create(
            [step], update_conflicts=True, unique_fields=identity, update_fields=["result", "finished_at"]
        )


def _key(path: str, *arguments: object) -> Key:
    return path, hashlib.sha256(to_json(arguments)).hexdigest()


@cache
def _result_type(work: Callable[..., Any]) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(work)["return"])
