"""Shows text while it is being written. One statement a few times a second serves all of a process's runs."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from uuid import UUID

from django.db import Error

from revisions.engine.base.values import UNSTORABLE
from revisions.models import Scratch
from revisions.runtime.database import in_database

log = logging.getLogger(__name__)

SECONDS = 0.12

_streams: dict[UUID, Callable[[], str]] = {}
_writer: asyncio.Task[None] | None = None


@contextmanager
def showing(run: UUID, text: Callable[[], str]) -> Iterator[None]:
    global _writer
    _streams[run] = text
    if not _writer or _writer.done():
        _writer = asyncio.create_task(_keep_writing(), context=Context())
    try:
        yield
    finally:
        _streams.pop(run, None)


async def _keep_writing() -> None:
    shown: dict[UUID, str] = {}
    while _streams:
        await asyncio.sleep(SECONDS)
        texts = {run: text() for run, text in _streams.items()}
        try:
            if changed := {run: text for run, text in texts.items() if text != shown.get(run, "")}:
                await in_database(_write, changed)
            shown = texts
        except Error:
            log.warning("Streamed text couldn't be stored; the runs go on.")


def _write(texts: dict[UUID, str]) -> None:
    # One whose call has ended meanwhile would be shown beside the version that it became.
    rows = [Scratch(run_id=run, text=UNSTORABLE.sub("", text)) for run, text in texts.items() if run in _streams]
    Scratch.objects.bulk_create(rows, update_conflicts=True, unique_fields=["run"], update_fields=["text"])
