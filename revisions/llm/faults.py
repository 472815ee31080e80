"""Turns a server's error into what it means for the person, or into a quirk to work around."""

from typing import Any

import openai
import regex

from revisions.engine.base.phrasing import clipped
from revisions.engine.base.values import UNSTORABLE
from revisions.llm.chat import Endpoint, ModelFault, Quirks

_NO_CREDIT = regex.compile(r"insufficient.(?:quota|credit|balance|funds)|credit balance|billing.hard.limit", regex.I)
_TOO_LONG = regex.compile(
    r"context.(?:length|size|window|overflow)|maximum context|prompt (?:is )?too long|too many tokens"
    r"|sequence length is greater|maximum model length|input token count",
    regex.I,
)
_NO_MODEL = regex.compile(
    r"model.not.found|(?:unknown|invalid|no such|not a valid) model|no models? (?:is |are )?loaded"
    r"|model\b.{0,120}(?:not found|does not exist)",
    regex.I,
)


def too_long(endpoint: Endpoint, why: str) -> ModelFault:
    advice = (
        "A long text is worked on in passages once the connection's context is set to the model's own. Otherwise "
        "shorten the task or the facts, or use a model with a larger context. With Ollama, set OLLAMA_CONTEXT_LENGTH; "
        "then raise the connection's context to match."
    )
    return ModelFault(
        "context_too_long", f"The prompt is too long for the context of {endpoint.model}: {why}. {advice}"
    )


def not_a_model_server(endpoint: Endpoint) -> ModelFault:
    advice = "Check the address" + (
        "." if endpoint.base_url.rstrip("/").endswith("/v1") else "; it usually ends in /v1."
    )
    return ModelFault("wrong_address", f"{endpoint.base_url} answers, but not as a model server does. {advice}")


def explain(error: openai.APIError, endpoint: Endpoint, sent: dict[str, Any], quirks: Quirks) -> ModelFault:
    where = endpoint.base_url
    if isinstance(error, openai.APITimeoutError):
        return ModelFault("timed_out", f"{where} didn't answer in time. Check that it is running and not overloaded.")
    if isinstance(error, openai.APIConnectionError):
        if "CERTIFICATE" in repr(error.__cause__).upper():
            return ModelFault("wrong_address", f"The HTTPS certificate of {where} isn't trusted. Check the address.")
        return ModelFault("unreachable", f"Nothing answers at {where}. Start the server, or check the address.")

    status = error.status_code if isinstance(error, openai.APIStatusError) else None
    everything = f"{error.message} {error.body}"
    said = _server_said(error, endpoint)
    if status == 402 or _NO_CREDIT.search(everything):
        return ModelFault("no_credit", f"The account has no credit left. Add credit, or use another connection.{said}")
    if status == 401 or (status == 403 and not _NO_MODEL.search(everything)) or "API key not valid" in everything:
        problem = "refused the API key" if endpoint.api_key else "needs an API key"
        return ModelFault("wrong_key", f"The server {problem}. Enter a valid key for this connection.")
    if status == 429 and isinstance(error, openai.APIStatusError):
        message = f"The server is limiting requests. Wait, or allow fewer calls at once.{said}"
        return ModelFault("rate_limited", message, wait=_retry_after(error))
    if status == 413 or _TOO_LONG.search(everything):
        return too_long(endpoint, f"the server refused it.{said}".rstrip("."))
    if _NO_MODEL.search(everything):
        message = f"The server has no model called “{endpoint.model}”. Choose one from its list of models.{said}"
        return ModelFault("unknown_model", message)
    if status in (400, 422, 500, 501) and (adapted := _adapted(everything.lower(), sent, quirks, status)):
        return ModelFault(
            "quirk", f"The server refused a setting, so the call is repeated without it.{said}", quirks=adapted
        )
    if status is None:
        return ModelFault("broken_stream", f"The server broke off its reply.{said}")
    if status >= 500 or status in (408, 409):
        wait = _retry_after(error) if isinstance(error, openai.APIStatusError) else 0
        return ModelFault("server_error", f"The server failed with error {status}. Try again later.{said}", wait=wait)
    if status in (404, 405) or status < 400:
        return not_a_model_server(endpoint)
    return ModelFault("refused", f"The server refused the request with error {status}.{said}")


def _adapted(message: str, sent: dict[str, Any], quirks: Quirks, status: int) -> Quirks | None:
    change: dict[str, object] = {}
    about_format = regex.search(r"response.format|json.schema|json_object|grammar|schema", message)
    if "max_tokens" in sent and "max_completion_tokens" in message and regex.search("support|instead", message):
        change = {"token_field": "max_completion_tokens"}
    elif "max_completion_tokens" in sent and regex.search(
        r"max_completion_tokens.*(?:support|unknown|permit)", message
    ):
        change = {"token_field": "max_tokens"}
    elif "temperature" in sent and "temperature" in message:
        change = {"temperature": False}
    elif "stream_options" in sent and regex.search("stream_options|include_usage", message):
        change = {"stream_options": False}
    elif "response_format" in sent and (about_format or status == 501):
        change = {"response_format": "json_object" if quirks.response_format == "json_schema" else "none"}
    return quirks.model_copy(update=change) if change else None


def _server_said(error: openai.APIError, endpoint: Endpoint) -> str:
    body = error.body
    text = str(body.get("message") or body.get("detail") or "") if isinstance(body, dict) else str(body or "")
    if endpoint.api_key:
        text = text.replace(endpoint.api_key, "[key]")
    return f" It said: {clipped(UNSTORABLE.sub('', text), 300)}" if text and not text.lstrip().startswith("<") else ""


def _retry_after(error: openai.APIStatusError) -> float:
    header = error.response.headers.get("retry-after", "")
    return float(header) if regex.fullmatch(r"\d+(?:\.\d+)?", header) else 0
