"""Makes a run's model calls: within its budget, in a slot, with retries, streamed, and on record."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable

from django.utils import timezone

from revisions.engine.ports import Prompt, Reply, Role
from revisions.engine.values import UNSTORABLE
from revisions.llm import client
from revisions.llm.chat import Completion, ModelFault, Quirks
from revisions.llm.prices import cost_of
from revisions.llm.retry import with_retries
from revisions.models import Call, Run, Scratch
from revisions.queries.connections import Choice
from revisions.runtime.budget import Budget
from revisions.runtime.database import in_database
from revisions.runtime.slots import slot

log = logging.getLogger(__name__)

SCRATCH_SECONDS = 0.12

_quirks: dict[tuple[str, str], Quirks] = defaultdict(Quirks)

Commit = Callable[[Call, Reply], Awaitable[object]]


def store_call(call: Call) -> None:
    """Safe to repeat, for when the database was lost at the moment of committing."""
    Call.objects.bulk_create([call], ignore_conflicts=True)


class Caller:
    def __init__(self, run: Run, choices: dict[Role, Choice], budget: Budget) -> None:
        self._run, self._choices, self._budget = run, choices, budget
        # Only as many of this run's calls queue for a slot as could get one, and they get it in order.
        self._turns = {choice.server: asyncio.Semaphore(choice.connection.concurrency) for choice in choices.values()}

    async def call(self, path: str, prompt: Prompt, commit: Commit) -> Reply:
        """`commit` stores the answered call together with its step."""
        if not self._choices:
            raise ModelFault("unknown_model", "No model is set up. Set one up on the Models page, then resume.")
        choice = self._choices[prompt.role]

        async def attempt(quirks: Quirks) -> tuple[Call, Reply]:
            _quirks[choice.server, choice.model] = quirks
            with self._budget.while_calls("want a slot"):
                async with slot(choice.server, choice.connection.concurrency, self._run):
                    with self._budget.while_calls("have a slot"):
                        async with asyncio.timeout(self._budget.seconds_left):
                            return await self._request(path, prompt, choice, quirks)

        async with self._turns[choice.server]:
            self._budget.take_call()
            try:
                call, reply = await with_retries(attempt, _quirks[choice.server, choice.model])
            except TimeoutError:
                raise self._budget.exhausted("time_limit") from None
        await commit(call, reply)
        return reply

    async def _request(self, path: str, prompt: Prompt, choice: Choice, quirks: Quirks) -> tuple[Call, Reply]:
        endpoint, completion = await choice.endpoint(), Completion()
        began, started = timezone.now(), time.monotonic()

        def record(error: str = "") -> Call:
            self._budget.tokens += completion.input_tokens + completion.output_tokens
            return Call(
                run=self._run,
                created_at=began,
                path=path,
                role=prompt.role,
                model=choice.model,
                messages=[message.model_dump() for message in prompt.messages],
                reply=completion.text,
                reasoning=completion.reasoning,
                finish_reason=completion.finish_reason,
                error=error,
                input_tokens=completion.input_tokens,
                output_tokens=completion.output_tokens,
                estimated=completion.estimated,
                seconds=time.monotonic() - started,
                cost=cost_of(endpoint, completion),
            )

        showing = asyncio.create_task(self._show(completion)) if prompt.shown else None
        try:
            await client.complete(endpoint, quirks, prompt, completion)
        except (ModelFault, asyncio.CancelledError) as fault:
            log.info("call %s failed: %s", path, fault.code if isinstance(fault, ModelFault) else "stopped")
            await in_database(store_call, record(str(fault) or "Stopped before the reply was finished."))
            raise
        finally:
            if showing:
                showing.cancel()
        return record(), completion.reply(choice.model)

    async def _show(self, completion: Completion) -> None:
        shown = None
        while True:
            if (text := client.split_reasoning(completion.text)[0]) != shown:
                shown = text
                await in_database(self._write_scratch, UNSTORABLE.sub("", text))
            await asyncio.sleep(SCRATCH_SECONDS)

    def _write_scratch(self, text: str) -> None:
        if not Scratch.objects.filter(run=self._run).update(text=text) and text:
            Scratch.objects.bulk_create([Scratch(run=self._run, text=text)], ignore_conflicts=True)
