"""The one interface to a model: where it is, what it answered, and what can go wrong."""

from dataclasses import dataclass, field
from typing import Literal

from revisions.engine.base.values import Value
from revisions.engine.ports import Reply

FaultCode = Literal[
    "wrong_key",
    "no_credit",
    "unknown_model",
    "context_too_long",
    "wrong_address",
    "refused",
    "builtin_unavailable",
    "unreachable",
    "rate_limited",
    "server_error",
    "broken_stream",
    "timed_out",
    "quirk",
]


class Quirks(Value):
    """What a model's server turned out to need. Each is learnt from one refusal and then remembered."""

    # Ollama silently ignores the newer name, so the older one is tried first: OpenAI at least says that it refuses it.
    token_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    temperature: bool = True
    stream_options: bool = True
    response_format: Literal["json_schema", "json_object", "none"] = "json_schema"
    reasons: bool = False


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    context_tokens: int | None = None
    deadline: float = 1200


@dataclass
class Completion:
    """Filled in as the reply arrives, so that a broken call is on record as far as it got."""

    text: str = ""
    reasoning: str = ""
    finish_reason: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    """The server reported no usage."""

    def reply(self, model: str) -> Reply:
        return Reply(text=self.text, model=model, cut_off=self.finish_reason in ("length", "content_filter"))


class ModelFault(Exception):
    """The message says, in plain words, what is wrong and what to do."""

    def __init__(self, code: FaultCode, message: str, *, wait: float = 0, quirks: Quirks | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.wait = wait
        self.quirks = quirks
        """Set when the same request would work with these."""

    @property
    def passing(self) -> bool:
        return self.code in ("unreachable", "rate_limited", "server_error", "broken_stream", "timed_out")
