"""The event stream that keeps an open document page current."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import connection
from django.http import StreamingHttpResponse
from django.utils import timezone

from revisions.models import Document
from revisions.views.access import Request, page
from revisions.views.watcher import Page, watching

# Proxies close a connection that is silent for long.
KEEP_ALIVE_SECONDS = 15
# The page then connects again, which shows that its sign-in still holds. The spread keeps pages from doing so together.
LIFE_SECONDS = (45, 90)


@page("GET", of=Document)
def events(request: Request, id: UUID) -> StreamingHttpResponse:
    connection.close()  # Otherwise each open page would hold one until its stream ends.
    seen = timezone.now()
    # Every page shares the watcher, which a date that the database can't take would stop.
    with suppress(ValueError, OverflowError):
        seen = datetime.fromisoformat(request.GET.get("seen", "")).astimezone(UTC)
    shown = Page(document=id, membership=request.member.pk, user=request.user.pk, stamp=seen, told_of=seen)
    return StreamingHttpResponse(_stream(shown), content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _stream(shown: Page) -> AsyncIterator[str]:
    # Only the latest of each kind matters, so a slow reader costs no memory.
    pending: dict[str, Any] = {}
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()

    def receive(events: dict[str, Any]) -> None:
        pending.update(events)
        arrived.set()

    end = time.monotonic() + random.uniform(*LIFE_SECONDS)
    with watching(shown, lambda events: loop.call_soon_threadsafe(receive, events)):
        yield ": watching\n\n"
        while time.monotonic() < end:
            with suppress(TimeoutError):
                await asyncio.wait_for(arrived.wait(), KEEP_ALIVE_SECONDS)
            events = dict(pending)
            pending.clear()
            arrived.clear()
            yield "".join(f"event: {name}\ndata: {json.dumps(value)}\n\n" for name, value in events.items()) or ":\n\n"
            if events.keys() & {"gone", "closing"}:
                return
