"""A run's limits on calls, tokens and time."""

import time

from revisions.engine.ports import LimitReached
from revisions.engine.revising import StopReason
from revisions.models import Run


class Budget:
    def __init__(self, run: Run) -> None:
        """Reads what earlier workers spent. A failed request costs its tokens, but isn't counted as a call."""
        spent = list(run.calls.values_list("error", "input_tokens", "output_tokens"))
        self._run = run
        self._calls = sum(not error for error, _, _ in spent)
        self._started = time.monotonic() - run.seconds
        self.tokens = sum(read + written for _, read, written in spent)
        self.reached: StopReason | None = None

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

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
