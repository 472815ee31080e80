"""Makes a run's model calls: within its budget, in a slot, with retries, streamed, and on record."""

import asyncio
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

SCRATCH_SECONDS = 0.12

_quirks: dict[tuple[str, str], Quirks] = defaultdict(Quirks)

Commit = Callable[[Call, Reply], Awaitable[object]]


class Caller:
    def __init__(self, run: Run, choices: dict[Role, Choice], budget: Budget) -> None:
        self._run, self._choices, self._budget = run, choices, budget
        # Only as many of this run's calls poll for a slot as could get one, and they get it in order.
        self._turns = {choice.server: asyncio.Semaphore(choice.connection.concurrency) for choice in choices.values()}

    async def call(self, path: str, prompt: Prompt, commit: Commit) -> Reply:
        """`commit` stores the answered call together with its step."""
        if not self._choices:
            raise ModelFault("unknown_model", "No model is set up. Set one up on the Models page, then resume.")
        choice = self._choices[prompt.role]

        async def attempt(quirks: Quirks) -> Reply:
            assert self._run.lease
            _quirks[choice.server, choice.model] = quirks
            with self._budget.while_calls("want a slot"):
                async with slot(choice.server, choice.connection.concurrency, self._run.lease):
                    with self._budget.while_calls("have a slot"):
                        async with asyncio.timeout(self._budget.seconds_left):
                            return await self._request(path, prompt, choice, quirks, commit)

        async with self._turns[choice.server]:
            self._budget.take_call()
            try:
                return await with_retries(attempt, _quirks[choice.server, choice.model])
            except TimeoutError:
                raise self._budget.exhausted("time_limit") from None

    async def _request(self, path: str, prompt: Prompt, choice: Choice, quirks: Quirks, commit: Commit) -> Reply:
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
            await in_database(record(str(fault) or "Stopped before the reply was finished.").save)
            raise
        finally:
            if showing:
                showing.cancel()
        reply = completion.reply(choice.model)
        await commit(record(), reply)
        return reply

    async def _show(self, completion: Completion) -> None:
        shown = None
        while True:
            if (text := client.split_reasoning(completion.text)[0]) != shown:
                shown = text
                await in_database(Scratch(run=self._run, text=UNSTORABLE.sub("", text)).save)
            await asyncio.sleep(SCRATCH_SECONDS)
