"""Each quirk of the SDK and of model servers, against a scripted HTTP server."""

import asyncio
import time
from decimal import Decimal

import pytest

from revisions.engine.ports import Message, Prompt
from revisions.llm import client, retry
from revisions.llm.chat import Completion, Endpoint, ModelFault, Quirks
from revisions.llm.prices import cost_of
from tests.scripted import Answer, ScriptedModel, Stream, chunk, error, says, usage

SCHEMA = {"type": "object"}


def ask(server, text="Hello", schema=None, quirks=None, **endpoint):
    prompt = Prompt(role="writer", messages=[Message(role="user", content=text)], max_tokens=300, reply_schema=schema)

    async def attempt(quirks):
        completion = Completion()
        await client.complete(Endpoint(server.url, "m", **endpoint), quirks, prompt, completion)
        return completion

    return asyncio.run(retry.with_retries(attempt, quirks or Quirks()))


def test_a_plain_call_streams_with_usage_and_no_tools(server):
    server.first = [says("Hi there", read=7)]
    assert ask(server) == Completion("Hi there", finish_reason="stop", input_tokens=7, output_tokens=20)
    assert server.requests[0].body == {
        "model": "m",
        "messages": [{"role": "user", "content": "Hello"}],
        "max_tokens": 300,
        "temperature": 0,
        "stream": True,
        "stream_options": {"include_usage": True},
    }


@pytest.mark.parametrize(("key", "sent"), [("", None), ("sk-mine", "Bearer sk-mine")])
def test_nothing_from_the_environment_reaches_a_server(server, monkeypatch, key, sent):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: ambient\nAuthorization: Bearer ambient")
    server.first = [says("Hi")]
    ask(server, api_key=key)
    assert server.requests[0].headers.get("authorization") == sent
    assert "ambient" not in str(server.requests[0].headers)


def test_a_redirect_is_not_followed(server):
    other = ScriptedModel()
    server.first = [Answer(307, "", {"location": f"{other.url}/chat/completions"})]
    with pytest.raises(ModelFault, match="Check the address"):
        ask(server, api_key="sk-mine")
    other.close()
    assert other.requests == []


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "Slow down"),
        error(500, "Oops"),
        Answer(502, "<html>Bad gateway</html>"),
        Stream([chunk("Half"), {"error": {"message": "Overloaded"}}]),
        Stream([chunk("Half"), b"data: {not json\n\n"]),
        Stream([chunk("Half"), b"data: [1]\n\n"]),
        Stream([chunk("Half")]),
        Stream([chunk("Half"), b"data: [DONE]\n\n"]),
        Stream([chunk("Half", finish="error")]),
    ],
)
def test_a_passing_fault_is_retried_and_leaves_nothing_behind(server, fault):
    server.first = [fault, says("Whole")]
    assert ask(server).text == "Whole"


def test_retries_have_a_budget(server):
    server.writer = lambda request: error(503, "Down")
    with pytest.raises(ModelFault, match="error 503"):
        ask(server)
    assert len(server.requests) == len(retry.WAITS) + 1


def test_retry_after_is_honoured_unless_it_is_beyond_the_budget(server):
    server.first = [error(429, "Wait", retry_after="0.3"), error(429, "Wait", retry_after="3600")]
    started = time.monotonic()
    with pytest.raises(ModelFault, match="limiting requests"):
        ask(server)
    assert time.monotonic() - started >= 0.3
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("reply", "code", "advice"),
    [
        (error(401, "Incorrect API key provided: sk-mine"), "wrong_key", "Enter a valid key"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "no_credit", "Add credit"),
        (error(402, "Payment required for sk-mine"), "no_credit", "Add credit"),
        (error(404, "model 'm' not found"), "unknown_model", "list of models"),
        (error(400, "m is not a valid model ID"), "unknown_model", "list of models"),
        (error(400, "Too long", "context_length_exceeded"), "context_too_long", "larger context"),
        (error(500, "the request exceeds the available context size"), "context_too_long", "larger context"),
        (
            Stream([{"error": {"message": "Prompt sequence length is greater than 8192"}}]),
            "context_too_long",
            "shorten the task",
        ),
        (Answer(200, "<html>Welcome</html>"), "wrong_address", "Check the address"),
        (Answer(404, "404 page not found"), "wrong_address", "Check the address"),
        (error(400, "Something odd"), "refused", "Something odd"),
    ],
)
def test_a_lasting_fault_stops_at_once_and_says_what_to_do(server, reply, code, advice):
    server.first = [reply]
    with pytest.raises(ModelFault, match=advice) as raised:
        ask(server, api_key="sk-mine")
    assert (raised.value.code, len(server.requests)) == (code, 1)
    assert "sk-mine" not in str(raised.value)


def test_a_server_that_is_down_is_named(server):
    server.close()
    with pytest.raises(ModelFault, match=f"Nothing answers at {server.url}"):
        ask(server)


def test_keep_alive_comments_do_not_extend_the_deadline(server):
    server.writer = lambda request: Stream([b": alive\n\n", 0.05] * 100 + says("Late").events)
    with pytest.raises(ModelFault, match="took longer"):
        ask(server, deadline=0.3)


def test_refused_settings_are_dropped_or_renamed(server):
    server.first = [
        error(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        error(422, "stream_options: Extra inputs are not permitted"),
        says("Hi"),
    ]
    assert ask(server).text == "Hi"
    assert server.requests[-1].body.keys() == {"model", "messages", "stream", "max_completion_tokens"}


def test_the_response_format_falls_back_to_what_the_server_takes(server):
    server.first = [
        error(400, "response_format json_schema is unavailable"),
        error(400, "bad response_format"),
        says("{}"),
    ]
    ask(server, schema=SCHEMA)
    formats = [request.body.get("response_format", {}).get("type") for request in server.requests]
    assert formats == ["json_schema", "json_object", None]


@pytest.mark.parametrize(
    "events",
    [
        [chunk(reasoning="Hm."), chunk("Text")],
        [chunk(reasoning_content="Hm."), chunk("Text")],
        [chunk("<thi"), chunk("nk>Hm.</think>\n\nText")],
        [chunk("Hm.</think>Text")],
    ],
)
def test_reasoning_is_kept_apart_from_the_text(server, events):
    server.first = [Stream([*events, chunk(finish="stop")])]
    completion = ask(server)
    assert (completion.text, completion.reasoning, completion.estimated) == ("Text", "Hm.", True)


def test_a_text_about_think_tags_keeps_them(server):
    server.first = [says("Close it with </think> always.")]
    assert ask(server, "Explain </think>").text == "Close it with </think> always."


@pytest.mark.parametrize(("schema", "text"), [(SCHEMA, '{"a": 1}'), (None, "")])
def test_json_that_lands_in_the_reasoning_is_the_answer_only_when_json_was_asked_for(server, schema, text):
    server.first = [Stream([chunk(reasoning_content='{"a": 1}'), chunk(finish="stop")])]
    assert ask(server, schema=schema).text == text


def test_reasoning_that_eats_the_budget_gets_a_larger_one(server):
    server.first = [Stream([chunk("<think>Hm", finish="length"), usage(5, 300)]), says("Text")]
    assert ask(server).text == "Text"
    assert [request.body["max_tokens"] for request in server.requests] == [300, 12_300]


def test_a_length_cut_is_reported_and_not_raised(server):
    server.first = [says("Half a te", finish="length")]
    assert ask(server).reply("m").cut_off


@pytest.mark.parametrize(("words", "read"), [(9000, 2050), (4000, 4096)])
def test_a_silently_cut_prompt_is_noticed(server, words, read):
    server.first = [says("Confident", read=read)]
    with pytest.raises(ModelFault, match=f"read only {read:,}"):
        ask(server, "word " * words)


@pytest.mark.parametrize(("words", "read"), [(9000, 9010), (2000, 2045)])
def test_a_long_prompt_that_was_read_whole_is_fine(server, words, read):
    server.first = [says("Good", read=read)]
    assert ask(server, "word " * words).text == "Good"


def test_a_prompt_beyond_a_known_context_is_never_sent(server):
    with pytest.raises(ModelFault, match="too long for the context"):
        ask(server, "word " * 9000, context_tokens=4096)
    assert server.requests == []


def test_characters_that_cannot_be_stored_are_dropped(server):
    server.first = [Stream([chunk("a\x00\ud83d"), chunk("\ude00", finish="stop")])]
    assert ask(server).text == "a😀"


def test_cost_is_given_only_where_the_price_is_known():
    used = Completion(input_tokens=1000, output_tokens=100)
    assert cost_of(Endpoint("https://api.openai.com/v1", "gpt-4o"), used) == Decimal("0.0035")
    assert cost_of(Endpoint("https://models.example/v1", "gpt-4o"), used) is None


def test_a_local_server_is_never_reached_through_a_proxy(server, monkeypatch):
    proxy = ScriptedModel()
    for name, value in (("http_proxy", proxy.url.removesuffix("/v1")), ("no_proxy", "")):
        monkeypatch.setenv(name, value)
    server.first, proxy.first = [says("Direct")], [says("Proxied")]
    assert ask(server).text == "Direct"
    proxy.close()
