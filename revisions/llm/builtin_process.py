"""The built-in model's process: downloads, loads, measures and serves. Loading holds the GIL, hence a process."""

import io
import json
import os
import secrets
import sys
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import huggingface_hub
import mistralrs
import psutil
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from huggingface_hub.utils.tqdm import tqdm

from revisions.llm.builtin import Speed, Status, life_lock

_FILES = ["*.safetensors", "*.json", "*.jinja", "tokenizer.model"]
_SAMPLE = "The committee met on Tuesday to review the plan, the budget and the date of the move to the new office. "


class CannotStart(Exception):
    pass


def _download(status: Status, folder: Path) -> Path:
    if (local := Path(status.model).expanduser()).is_dir():
        return local
    reported = 0.0

    class Progress(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            self.counts_bytes = kwargs.get("unit") == "B"
            super().__init__(*args, **{**kwargs, "disable": False, "file": io.StringIO()})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal reported
            with self.get_lock():
                super().update(n)
                if self.counts_bytes and time.monotonic() - reported > 0.3:
                    reported, status.phase = time.monotonic(), "downloading"
                    status.done_bytes = max(status.done_bytes, int(self.n))
                    status.total_bytes = max(status.total_bytes, int(self.total or 0))
                    status.write(folder)

    try:
        return Path(
            huggingface_hub.snapshot_download(
                status.model, allow_patterns=_FILES, ignore_patterns=["*/*"], tqdm_class=Progress
            )
        )
    except GatedRepoError:
        raise CannotStart(f"{status.model} is gated. Accept its terms on Hugging Face and set HF_TOKEN.") from None
    except (HFValidationError, HfHubHTTPError):
        raise CannotStart(f"“{status.model}” is neither a folder nor a model that Hugging Face offers.") from None
    except LocalEntryNotFoundError:
        raise CannotStart(f"{status.model} couldn't be downloaded. Check the name and your connection.") from None


def _load(weights: Path) -> Any:
    if not any(weights.glob("*.safetensors")):
        raise CannotStart("That model has no .safetensors files. For a GGUF model, use Ollama or llama.cpp.")
    # Q8K has 8 bits like Q8_0, and on an AVX2 processor it read about three times as fast.
    which = mistralrs.Which.Plain(model_id=str(weights))
    return mistralrs.Runner(which=which, in_situ_quant="Q8K", max_seqs=1)  # type: ignore[arg-type]


def _generate(runner: Any, body: dict[str, Any]) -> Iterator[Any]:
    schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
    # Left free, a small model indents its JSON, or never stops adding spaces.
    compact = {"x-guidance": {"whitespace_flexible": False, "key_separator": ": ", "item_separator": ", "}}
    request = mistralrs.ChatCompletionRequest(
        model="default",
        messages=body["messages"],
        max_tokens=body["max_tokens"],
        temperature=body.get("temperature"),
        stream=True,
        grammar_type="json_schema" if schema else None,
        grammar=json.dumps(schema | compact) if schema else None,
    )
    return iter(runner.send_chat_completion_request(request))


def _measure(runner: Any) -> Speed:
    started = time.monotonic()
    messages = [{"role": "user", "content": _SAMPLE * 4 + "Write a long story about this."}]
    chunks = [(time.monotonic(), chunk) for chunk in _generate(runner, {"messages": messages, "max_tokens": 24})]
    (first, _), (last, final) = chunks[0], chunks[-1]
    return Speed(
        read=final.usage.prompt_tokens / (first - started),
        written=(final.usage.completion_tokens - 1) / max(last - first, 1e-3),
    )


def _server(runner: Any, key: str) -> HTTPServer:
    class Handler(BaseHTTPRequestHandler):
        timeout = 30

        def do_POST(self) -> None:
            if not secrets.compare_digest(self.headers.get("authorization", "").encode(), f"Bearer {key}".encode()):
                self.send_error(401)
                return
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            try:
                for chunk in _generate(runner, body):
                    self._send(_as_openai(chunk))
            except OSError:
                pass  # The caller has gone, and dropping the iterator stops the model.
            except ValueError as error:
                self._send({"error": {"message": str(error)}})

        def _send(self, event: dict[str, Any]) -> None:
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    return HTTPServer(("127.0.0.1", 0), Handler)


def _as_openai(chunk: Any) -> dict[str, Any]:
    choice, usage = chunk.choices[0], chunk.usage
    delta = {"content": choice.delta.content, "reasoning_content": choice.delta.reasoning_content}
    return {
        "choices": [{"index": 0, "delta": delta, "finish_reason": choice.finish_reason}],
        "usage": usage and {"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens},
    }


def _exit_with_owner() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main(folder: Path) -> None:
    threading.Thread(target=_exit_with_owner, daemon=True).start()
    status = Status.model_validate_json((folder / "builtin.json").read_bytes())

    def report(**changes: Any) -> None:
        vars(status).update(changes)
        status.write(folder)

    with life_lock(folder):
        report(pid=os.getpid())
        try:
            weights = _download(status, folder)
            report(phase="loading")
            runner = _load(weights)
            if not status.speed:
                report(phase="measuring")
                report(speed=_measure(runner))
        except Exception as error:
            plain = isinstance(error, CannotStart)
            cause = str(error).partition("\n")[0]  # A Rust backtrace may follow; the log has it.
            report(phase="failed", error=cause if plain else f"{status.model} couldn't be started: {cause}")
            raise
        report(loaded_bytes=psutil.Process().memory_info().rss)
        key = secrets.token_urlsafe()
        server = _server(runner, key)
        report(phase="ready", port=server.server_port, key=key, context_tokens=runner.max_sequence_length())
        server.serve_forever()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
