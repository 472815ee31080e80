"""What the built-in model's process reports, through a file in the data folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from revisions.llm.chat import Endpoint, Speed


class CannotStart(Exception):
    """The message is for the person."""


@dataclass(frozen=True)
class Serving:
    server: object
    """It stops when this is dropped."""
    port: int
    context_tokens: int | None
    most_bytes: int | None = None
    """Set for a runtime that leaks: past this, the process is replaced between calls."""


class Status(BaseModel):
    model: str = ""
    phase: Literal["stopped", "starting", "downloading", "preparing", "loading", "measuring", "ready", "failed"] = (
        "stopped"
    )
    previous: str = ""
    """The model that worked before this one was asked for, to go back to."""
    pid: int = 0
    done_bytes: int = 0
    total_bytes: int = 0
    error: str = ""
    port: int = 0
    key: str = ""
    context_tokens: int | None = None
    speed: Speed | None = None
    gpu: str = ""
    """Its name, if the model runs on one."""
    avoid_gpu: bool = False
    most_bytes: int | None = None

    @property
    def busy(self) -> bool:
        return self.phase not in ("stopped", "ready", "failed")

    def endpoint(self, deadline: float = 1200) -> Endpoint:
        return Endpoint(f"http://127.0.0.1:{self.port}/v1", self.model, self.key, self.context_tokens, deadline)

    @classmethod
    def read(cls, folder: Path) -> "Status":
        file = folder / "builtin.json"
        if not file.exists():
            return cls()
        with _in_use(folder):
            return cls.model_validate_json(file.read_bytes())

    def write(self, folder: Path) -> None:
        scratch = folder / "builtin.tmp"
        with _in_use(folder):
            scratch.touch(0o600)
            scratch.write_text(self.model_dump_json(), "utf-8")
            scratch.replace(folder / "builtin.json")


def _in_use(folder: Path) -> FileLock:
    """Windows won't replace a file that a reader has open."""
    return FileLock(folder / "builtin.json.lock")


def life_lock(folder: Path) -> FileLock:
    """The process holds it for as long as it lives."""
    return FileLock(folder / "builtin.lock")
