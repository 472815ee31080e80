"""Where in a run a step or a call stands."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class StepPath:
    """Pages read its fields, which are stored as columns. Only replay uses its `key`."""

    stage: str
    round: int | None = 0
    """None at the run's end."""
    after_citing: bool = False
    """The round has this stage a second time, for the version that cites its sources."""
    subject: str = ""
    """Which section, claim or wording of the task it is for."""
    attempt: int | None = None
    """At a section, counting from 0."""
    parts: tuple[str, ...] = ()

    def about(self, subject: str | int) -> Self:
        return replace(self, subject=str(subject))

    def on_attempt(self, attempt: int) -> Self:
        return replace(self, attempt=attempt)

    def __truediv__(self, part: str | int) -> Self:
        return replace(self, parts=(*self.parts, str(part)))

    @property
    def action(self) -> str:
        return self.parts[-1] if self.parts else ""

    @property
    def key(self) -> str:
        round_ = "end" if self.round is None else f"{self.round}c" if self.after_citing else str(self.round)
        attempt = "" if self.attempt is None else str(self.attempt)
        return "/".join(filter(None, (round_, self.stage, self.subject, attempt, *self.parts)))
