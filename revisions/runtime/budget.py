"""A run's limits on calls, tokens and time."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from revisions.engine.ports import LimitReached
from revisions.engine.revision.state import StopReason
from revisions.models import Call, Run
from revisions.models.prepared import fetch


class Budget:
    def __init__(self, run: Run) -> None:
        """Reads what earlier workers spent. A failed request costs its tokens, but isn't counted as a call."""
        spent = fetch(lambda id: Call.objects.filter(run=id).values_list("error", "input_tokens", "output_tokens"), run)
        self._run = run
        self._calls = sum(not error for error, _, _ in spent)
        self._seconds, self._since = run.seconds, time.monotonic()
        self._calls_that = Counter[str]()
        self.tokens = sum(read + written for _, read, written in spent)
        self.reached: StopReason | None = None

    @property
    def seconds(self) -> float:
        """Time in which the run only waited for other runs' calls doesn't count."""
        paused = self._calls_that["want a slot"] and not self._calls_that["have a slot"]
        return self._seconds + (0 if paused else time.monotonic() - self._since)

    @contextmanager
    def while_calls(self, state: Literal["want a slot", "have a slot"]) -> Iterator[None]:
        self._count(state, 1)
        try:
            yield
        finally:
            self._count(state, -1)

    def _count(self, state: str, change: int) -> None:
        self._seconds, self._since = self.seconds, time.monotonic()
        self._calls_that[state] += change

    @property
    def seconds_left(self) -> float:
        return self._run.max_seconds - self.seconds

    def take_call(self) -> None:
        if self._calls >= self._run.max_calls:
            raise self.exhausted("call_limit")
        if self.tokens >= self._run.max_tokens:
            raise self.exhausted("token_limit")
        if self.seconds_left <= 0:
            raise self.exhausted("time_limit")
        self._calls += 1

    def exhausted(self, limit: StopReason) -> LimitReached:
        self.reached = self.reached or limit
        return LimitReached(self.reached)
