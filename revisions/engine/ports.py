"""What a flow needs from the world. The runtime implements it; the engine knows no database and no SDK."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, ParamSpec, Protocol, TypeVar

from revisions.engine.comparison import Comparison
from revisions.engine.critique import Critique
from revisions.engine.edits import Edit
from revisions.engine.revising import StopReason
from revisions.engine.trust import Trust
from revisions.engine.values import Value

P = ParamSpec("P")
T = TypeVar("T")

Role = Literal["writer", "critic", "judge"]
# In place of a model's name, on a version that code wrote.
CHECKER = "checker"


class Message(Value):
    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(Value):
    role: Role
    messages: tuple[Message, ...]
    max_tokens: int
    temperature: float = 0
    reply_schema: dict[str, Any] | None = None
    strict: bool = True
    """The schema names every field, as OpenAI's strict mode demands."""
    shown: bool = False
    """Stream the reply onto the page."""


class Reply(Value):
    text: str
    """Without the model's reasoning."""
    model: str
    cut_off: bool = False


class AddVersion(Value):
    text: str
    parent: int | None
    model: str
    summary: str
    edits: tuple[Edit, ...] = ()
    notes: tuple[int, ...]


class AddCritique(Value):
    version: int
    critique: Critique


class AddComparison(Value):
    version: int
    comparison: Comparison


class LogOutcome(Value):
    version: int
    summary: str
    set_aside: bool


class Finish(Value):
    stop_reason: StopReason
    offer: int | None
    accept: bool


class RecordTrust(Value):
    trust: Trust


class Conclude(Value):
    """Ends a run that changes no document, with what it has found."""

    outcome: dict[str, Any]

    @classmethod
    def of(cls, outcome: Value) -> "Conclude":
        return cls(outcome=outcome.model_dump(mode="json"))


Change = AddVersion | AddCritique | AddComparison | LogOutcome | Finish | RecordTrust | Conclude


class LimitReached(Exception):
    """The run's budget has no room for another call."""


class FlowFailed(Exception):
    """The run can't go on. Resuming it runs the steps under `redo` again."""

    def __init__(self, message: str, *, redo: str) -> None:
        super().__init__(message)
        self.redo = redo


class Runtime(Protocol):
    """Each step is stored once, under its path and arguments, so calling a flow again resumes it.

    A path is "round/stage/part"; the progress display groups steps by the first two.
    """

    @property
    def limit_reached(self) -> StopReason | None:
        """Set once a call has been refused for the budget."""

    async def ask(self, path: str, prompt: Prompt) -> Reply: ...

    async def step(self, path: str, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`work` needs a return annotation, by which its stored result is read back."""

    async def save(self, path: str, change: Change) -> int:
        """Returns the number of the version that the change concerns, or 0."""

    async def gather(self, *work: Awaitable[Any]) -> list[Any]: ...
