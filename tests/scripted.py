"""An OpenAI-compatible server that says what a test tells it to."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from revisions.engine.evaluation.trust import pairs


def chunk(content=None, finish=None, **delta):
    return {"choices": [{"index": 0, "delta": {"content": content, **delta}, "finish_reason": finish}]}


def usage(read, written):
    return {"choices": [], "usage": {"prompt_tokens": read, "completion_tokens": written}}


@dataclass
class Stream:
    """Events as dicts or raw bytes. A number is a pause, and a function is called when its turn comes."""

    events: list


@dataclass
class Answer:
    status: int
    body: str | dict
    headers: dict = field(default_factory=dict)


def says(text, finish="stop", read=100):
    return Stream([chunk(text[: len(text) // 2]), chunk(text[len(text) // 2 :]), chunk(finish=finish), usage(read, 20)])


def error(status, message, code=None, **headers):
    return Answer(status, {"error": {"message": message, "code": code}}, headers)


def fails(quote, problem="It is weak.", kind="wording"):
    return {"verdict": "fail", "findings": [{"kind": kind, "quote": quote, "problem": problem}]}


PASS = {"verdict": "pass"}
SOUND = {pair.sound.strip() for pair in pairs()}


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def role(self):
        """Told by the shape of the reply that it asks for, so that a prompt can be reworded."""
        asked = next(iter(self.fields.values()), {})
        if "A" in asked.get("enum", ()):
            return "judge"
        if "anyOf" in asked:
            return "critic"
        return "mender" if self.fields or self.has("passage") else "writer"

    @property
    def fields(self):
        """The parts of the reply that it asks for."""
        schema = self.body.get("response_format", {}).get("json_schema", {}).get("schema", {})
        return {name: field for name, field in schema.get("properties", {}).items() if name != "answer"}

    def has(self, tag):
        return f"<{tag}>" in self.prompt

    def part(self, tag):
        return re.findall(rf"<{tag}>\n(.*?)\n</{tag}>", self.prompt, re.DOTALL)[-1]

    @property
    def labels(self):
        return list(self.fields)


class ScriptedModel:
    """The writer sends `texts` in turn, and offers no small edit. `first` is served before all else, to any role.

    While it `is_sound`, it passes the test of a judge, whose requests are kept apart from the others.
    """

    def __init__(self):
        self.texts, self.first, self.requests = [], [], []
        self.writer = lambda request: self.texts.pop(0)
        self.mender = lambda request: {}
        self.critic = lambda label, text: PASS
        self.judge = lambda label, a, b: "same"
        self.listing = Answer(200, {"data": [{"id": "small"}, {"id": "large"}]})
        self.is_sound, self.test_requests = True, []
        self.delay = self.active = self.most_active = 0
        self._lock = threading.Lock()
        self._port = 0
        self.start()

    def start(self):
        """After `close`, on the same port."""
        self._server = _Server(("127.0.0.1", self._port), _Handler)
        self._server.model, self._port = self, self._server.server_port
        self.url = f"http://127.0.0.1:{self._port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, role):
        return [request for request in self.requests if request.role == role]

    def reply_to(self, request):
        if self.is_sound and request.role == "judge" and {request.part("text_a"), request.part("text_b")} & SOUND:
            self.test_requests.append(request)
            return says(json.dumps(dict.fromkeys(request.labels, "A" if request.part("text_a") in SOUND else "B")))
        with self._lock:
            self.requests.append(request)
            self.active += 1
            self.most_active = max(self.most_active, self.active)
            reply = self.first.pop(0) if self.first else None
        try:
            time.sleep(self.delay)
            reply = reply or self._play(request)
        finally:
            with self._lock:
                self.active -= 1
        return says(reply) if isinstance(reply, str) else reply

    def _play(self, request):
        if request.role == "critic":
            return json.dumps({label: self.critic(label, request.part("text")) for label in request.labels})
        if request.role == "judge":
            a, b = request.part("text_a"), request.part("text_b")
            return json.dumps({label: self.judge(label, a, b) for label in request.labels})
        if request.has("passage"):
            return self.mender(request).get("sentence", "")
        return json.dumps(self.mender(request)) if request.role == "mender" else self.writer(request)


def prefers(word):
    """A judge that chooses the one text with this word in it."""
    return lambda label, a, b: "same" if (word in a) == (word in b) else "A" if word in a else "B"


def objects_to(word, only=None):
    return lambda label, text: fails(word) if word in text and label == (only or label) != "does_the_task" else PASS


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        self._send(self.server.model.listing)

    def do_POST(self):
        if not (body := self.rfile.read(int(self.headers["content-length"]))):
            return  # The worker was killed as it sent this.
        reply = self.server.model.reply_to(Request(json.loads(body), {k.lower(): v for k, v in self.headers.items()}))
        with suppress(OSError):
            self._send(reply)

    def _send(self, reply):
        if isinstance(reply, Answer):
            is_json = isinstance(reply.body, dict)
            self._begin(reply.status, {"content-type": "application/json" if is_json else "text/html", **reply.headers})
            self.wfile.write((json.dumps(reply.body) if is_json else reply.body).encode())
            return
        self._begin(200, {"content-type": "text/event-stream"})
        for event in reply.events:
            if callable(event):
                event()
            elif isinstance(event, int | float):
                time.sleep(event)
            else:
                self.wfile.write(event if isinstance(event, bytes) else f"data: {json.dumps(event)}\n\n".encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def log_message(self, *args):
        pass
