"""Makes a run's model calls: within its budget, in a slot, with retries, streamed, and on record."""

import asyncio
import logging
import time
from contextlib import nullcontext

from django.utils import timezone

from revisions.engine.base.paths import StepPath
from revisions.engine.ports import Prompt, Reply, Role
from revisions.engine.prompting.enclosing import untagged
from revisions.llm import client
from revisions.llm.chat import Completion, ModelFault
from revisions.llm.prices import cost_of
from revisions.llm.profile import Profile
from revisions.llm.retry import with_retries
from revisions.llm.stream import split_reasoning
from revisions.models import Call, Run
from revisions.models.prepared import insert
from revisions.queries.connections import Choice
from revisions.queries.learnt import profile_of
from revisions.queries.usage import is_over_budget
from revisions.runtime.budget import Budget
from revisions.runtime.database import in_database
from revisions.runtime.scratch import showing
from revisions.runtime.slots import slot
from revisions.services.learning import remember

log = logging.getLogger(__name__)


def store_call(call: Call) -> None:
    """Safe to repeat, for when the database was lost at the moment of committing."""
    insert([call], on_conflict="DO NOTHING")


class Caller:
    def __init__(self, run: Run, choices: dict[Role, Choice], budget: Budget) -> None:
        self._run, self._choices, self._budget = run, choices, budget
        # Only as many of this run's calls queue for a slot as could get one, and they get it in order.
        self._turns = {choice.server: asyncio.Semaphore(choice.connection.concurrency) for choice in choices.values()}
        self._profiles: dict[Role, Profile] = {}

    async def call(self, path: StepPath, prompt: Prompt) -> tuple[Call, Reply]:
        """The answered call is left for the caller to store together with its step."""
        if not self._choices:
            advice = "Set one up on the Models page, or give the worker the same WORKBENCH_MODEL; then resume."
            raise ModelFault("unknown_model", f"The worker has no model. {advice}")
        choice = self._choices[prompt.role]

        async def attempt(profile: Profile) -> tuple[Call, Reply]:
            with self._budget.while_calls("want a slot"):
                async with slot(choice.server, choice.connection.concurrency, self._run):
                    with self._budget.while_calls("have a slot"):
                        async with asyncio.timeout(self._budget.seconds_left):
                            answered = await self._request(path, prompt, choice, profile)
            # Only what has worked is kept.
            if profile.lasting not in (known, self._profiles[prompt.role]):
                self._learn(choice, profile.lasting)
                await in_database(remember, choice, profile)
            return answered

        async with self._turns[choice.server]:
            if await in_database(is_over_budget, self._run.workspace_id):
                raise self._budget.exhausted("monthly_budget")
            self._budget.take_call()
            if prompt.role not in self._profiles:
                self._learn(choice, await in_database(profile_of, choice))
            try:
                return await with_retries(attempt, known := self._profiles[prompt.role])
            except ModelFault as fault:
                raise ModelFault(fault.code, choice.explain(fault, prompt.role)) from None
            except TimeoutError:
                raise self._budget.exhausted("time_limit") from None

    def _learn(self, choice: Choice, profile: Profile) -> None:
        self._profiles |= {role: profile for role, one in self._choices.items() if one == choice}

    async def _request(self, path: StepPath, prompt: Prompt, choice: Choice, profile: Profile) -> tuple[Call, Reply]:
        endpoint, completion = await choice.endpoint(), Completion()
        began, started = timezone.now(), time.monotonic()

        def record(error: str = "") -> Call:
            self._budget.tokens += completion.input_tokens + completion.output_tokens
            return Call(
                run=self._run,
                created_at=began,
                **Call.columns(path),
                role=prompt.role,
                model=choice.model,
                messages=[message.model_dump() for message in prompt.messages],
                reply=completion.text,
                reasoning=completion.reasoning,
                finish_reason=completion.finish_reason,
                error=error,
                input_tokens=completion.input_tokens,
                output_tokens=completion.output_tokens,
                cached_tokens=completion.cached_tokens,
                estimated=completion.estimated,
                reading_seconds=completion.reading_seconds,
                seconds=time.monotonic() - started,
                cost=cost_of(endpoint, completion),
            )

        shown = showing(self._run.pk, lambda: untagged(split_reasoning(completion.text)[0]))
        try:
            with shown if prompt.shown else nullcontext():
                await client.complete(endpoint, profile, prompt, completion)
        except (ModelFault, asyncio.CancelledError) as fault:
            log.info("call %s failed: %s", path.key, fault.code if isinstance(fault, ModelFault) else "stopped")
            stopped = "Stopped before the reply was finished."
            said = choice.explain(fault, prompt.role) if isinstance(fault, ModelFault) else stopped
            await in_database(store_call, record(said))
            raise
        return record(), completion.reply(choice.model, prompt.options)
