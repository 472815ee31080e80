"""One streamed request to an OpenAI-compatible server. Retrying is the caller's business."""

import asyncio
import json
import ssl
from functools import cache, lru_cache
from typing import Any

import httpx2
import openai
import regex

from revisions.engine.base.values import MAX_TEXT_BYTES, UNSTORABLE
from revisions.engine.ports import Prompt
from revisions.engine.text.prose import estimate_tokens
from revisions.llm.chat import Completion, Endpoint, ModelFault, Quirks
from revisions.llm.faults import explain, not_a_model_server, too_long

REASONING_TOKENS = 12_000
# Of the deadline. Reading a prompt may take most of that, but a reply that has begun keeps coming.
SILENT_SHARE = 0.25
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _client(endpoint: Endpoint) -> openai.AsyncOpenAI:
    return _client_for(endpoint.base_url, endpoint.api_key, asyncio.get_running_loop())


@lru_cache(16)
def _client_for(base_url: str, api_key: str, loop: object) -> openai.AsyncOpenAI:
    """It keeps no connection between calls, so it needs no closing and never meets one that the server has dropped."""

    async def own_headers_only(request: httpx2.Request) -> None:
        # The SDK adds OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and more from the environment, whatever the server.
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if api_key:
            request.headers["authorization"] = f"Bearer {api_key}"

    # What is meant for this computer must not leave it through HTTP_PROXY.
    is_local = httpx2.URL(base_url).host in ("localhost", "127.0.0.1", "::1")
    http = httpx2.AsyncClient(
        verify=_certificates(),
        follow_redirects=False,
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
        trust_env=not is_local,
        event_hooks={"request": [own_headers_only]},
    )
    timeout = httpx2.Timeout(None, connect=15)
    return openai.AsyncOpenAI(base_url=base_url, api_key="-", max_retries=0, timeout=timeout, http_client=http)


async def list_models(endpoint: Endpoint) -> list[str]:
    try:
        async with asyncio.timeout(20):
            listing = (await _client(endpoint).get("/models", cast_to=httpx2.Response)).json()
        return sorted(str(model["id"]) for model in listing["data"] or [])
    except openai.APIError as error:
        raise explain(error, endpoint, {}, Quirks()) from None
    except TimeoutError:
        raise ModelFault("timed_out", f"{endpoint.base_url} didn't list its models within 20 s.") from None
    except (ValueError, KeyError, TypeError):
        raise not_a_model_server(endpoint) from None


async def complete(endpoint: Endpoint, quirks: Quirks, prompt: Prompt, into: Completion) -> None:
    """Fills `into` with a finished reply, or raises `ModelFault`."""
    sent = "\n".join(message.content for message in prompt.messages)
    request = _request(endpoint, quirks, prompt, estimate_tokens(sent))
    silence, most_silence = asyncio.timeout(None), max(endpoint.deadline * SILENT_SHARE, 5)
    try:
        # The SDK's own timeout starts again at every keep-alive comment.
        async with asyncio.timeout(endpoint.deadline), silence, await _stream(endpoint, request) as stream:
            if "html" in stream.response.headers.get("content-type", ""):
                raise not_a_model_server(endpoint)
            async for chunk in stream:
                _take(chunk, into)
                if into.text or into.reasoning:
                    silence.reschedule(asyncio.get_running_loop().time() + most_silence)
                if len(into.text) + len(into.reasoning) > MAX_TEXT_BYTES:
                    into.finish_reason = "length"
                    break
    except openai.APIError as error:
        raise explain(error, endpoint, request, quirks) from None
    except TimeoutError:
        if silence.expired():
            message = f"The model went silent for {most_silence:g} s in the middle of its reply."
            raise ModelFault("timed_out", f"{message} Check its server, or raise the connection's deadline.") from None
        advice = "Raise the connection's deadline, or use a faster model."
        raise ModelFault("timed_out", f"The model took longer than {endpoint.deadline:g} s. {advice}") from None
    except (json.JSONDecodeError, UnicodeDecodeError, httpx2.HTTPError, AttributeError, TypeError):
        raise ModelFault("broken_stream", "The server's reply broke off or was garbled.") from None
    finally:
        _settle(into, sent)
    if into.finish_reason in ("", "error"):
        raise ModelFault("broken_stream", "The server's reply ended before it was finished.")
    if not into.estimated and _was_cut(endpoint, sent, into.input_tokens):
        raise too_long(
            endpoint, f"the server read only {into.input_tokens:,} of about {estimate_tokens(sent):,} tokens"
        )
    if into.finish_reason == "length" and (into.reasoning or not into.text.strip()) and not quirks.reasons:
        message = "The model's reasoning used up its tokens, so the call is repeated with more."
        raise ModelFault("quirk", message, quirks=quirks.model_copy(update={"reasons": True}))
    if prompt.reply_schema and not into.text.strip() and regex.fullmatch(r"(?s)\s*\{.*\}\s*", into.reasoning):
        into.text, into.reasoning = into.reasoning, ""  # LM Studio


async def _stream(endpoint: Endpoint, request: dict[str, Any]) -> openai.AsyncStream[object]:
    """Plain dicts both ways: the SDK's typed method builds several objects for every token."""
    body, plain = {**request, "stream": True}, openai.AsyncStream[object]
    return await _client(endpoint).post("/chat/completions", body=body, cast_to=object, stream=True, stream_cls=plain)


def _request(endpoint: Endpoint, quirks: Quirks, prompt: Prompt, prompt_tokens: int) -> dict[str, Any]:
    room = prompt.max_tokens + REASONING_TOKENS * quirks.reasons
    if endpoint.context_tokens:
        least = min(prompt.max_tokens, 256)
        # The estimate runs up to a quarter high for English, so only a prompt that surely can't fit is refused.
        if 0.8 * prompt_tokens + least > endpoint.context_tokens:
            raise too_long(endpoint, f"it has about {prompt_tokens:,} tokens, and {endpoint.context_tokens:,} fit")
        room = min(room, max(endpoint.context_tokens - prompt_tokens, least))
    request: dict[str, Any] = {"model": endpoint.model, "messages": [m.model_dump() for m in prompt.messages]}
    request[quirks.token_field] = room
    if quirks.temperature:
        request["temperature"] = prompt.temperature
    if quirks.stream_options:
        request["stream_options"] = {"include_usage": True}
    if prompt.reply_schema and quirks.response_format == "json_schema":
        schema = {"name": prompt.role, "strict": prompt.strict, "schema": prompt.reply_schema}
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif prompt.reply_schema and quirks.response_format == "json_object":
        request["response_format"] = {"type": "json_object"}
    return request


def _take(chunk: Any, into: Completion) -> None:
    if usage := chunk.get("usage"):
        into.input_tokens, into.output_tokens = usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0
    for choice in (chunk.get("choices") or [])[:1]:
        delta = choice.get("delta") or {}
        into.text += delta.get("content") or ""
        into.reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
        into.finish_reason = choice.get("finish_reason") or into.finish_reason


def split_reasoning(content: str, sent: str = "") -> tuple[str, str]:
    """The text and the reasoning in a reply, which may be unfinished."""
    opened = regex.match(r"\s*<(think(?:ing)?)>", content)
    closing = f"</{opened[1]}>" if opened else "</think>"
    # Some chat templates send the opening tag themselves. But a text about such tags may quote the closing one.
    if opened or (closing in content and closing not in sent):
        reasoning, _, text = content[opened.end() if opened else 0 :].partition(closing)
        return text.lstrip(), reasoning.strip()
    return content, ""


def _settle(into: Completion, sent: str) -> None:
    # A pair of surrogates may arrive in two chunks.
    whole = into.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text, reasoning = split_reasoning(whole, sent)
    into.text, into.reasoning = UNSTORABLE.sub("", text), UNSTORABLE.sub("", into.reasoning + reasoning)
    if not into.input_tokens and (into.text or into.reasoning):
        into.estimated = True
        into.input_tokens, into.output_tokens = estimate_tokens(sent), estimate_tokens(into.text + into.reasoning)


def _was_cut(endpoint: Endpoint, sent: str, read: int) -> bool:
    """Ollama drops what doesn't fit, says nothing, and reports having read exactly its context."""
    usual = () if endpoint.base_url.startswith("https://") else (2**n for n in range(11, 18))
    fills_the_context = read in (endpoint.context_tokens, *usual) and read < estimate_tokens(sent)
    # No tokenizer needs fewer tokens than there are words.
    return fills_the_context or 256 <= read < 0.9 * len(sent.split())
