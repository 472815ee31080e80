"""One thread watches the database for all of a process's open pages, and tells each what has changed.

Streamed text and a colleague's news go out at once. Redrawing costs a request, so those are rationed: when many pages
are busy they redraw less often, decisions first, and other pages stay quick.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection

from revisions.queries.live import Sight, current_members, news_of, sights_of
from revisions.runtime.database import survive

LOOK_SECONDS = 0.1
CLOCK_SECONDS = 2
COSTS = {"document": 3, "progress": 1}
RATION_A_SECOND, MOST_SAVED = 20, 12

Events = dict[str, Any]


@dataclass(eq=False)
class Page:
    """What one open page is known to show."""

    document: UUID
    membership: UUID
    user: UUID
    stamp: datetime
    news_since: datetime
    state: int | None = None
    text: str | None = None
    progress: object = None
    drawn: float = field(default_factory=time.monotonic)

    def needs(self, sight: Sight) -> str | None:
        if sight.stamp != self.stamp:
            return "document"
        ticks = sight.progress and time.monotonic() - self.drawn > CLOCK_SECONDS
        return "progress" if ticks or sight.progress != self.progress else None


_pages: dict[Page, Callable[[Events], object]] = {}
_thread: threading.Thread | None = None
_guard = threading.Lock()


@contextmanager
def watching(page: Page, tell: Callable[[Events], object]) -> Iterator[None]:
    global _thread
    with _guard:
        _pages[page] = tell
        if _thread is None:
            _thread = threading.Thread(target=_watch, name="watcher", daemon=True)
            _thread.start()
    try:
        yield
    finally:
        with _guard:
            del _pages[page]


def _watch() -> None:
    global _thread
    watcher = Watcher()

    def look() -> None:
        for page, events in watcher.look(pages).items():
            with _guard:
                if events and page in _pages:
                    _pages[page](events)

    while True:
        with _guard:
            if not (pages := list(_pages)):
                _thread = None
                break
        time.sleep(LOOK_SECONDS if survive(look, "Watching documents") else 1)
    connection.close()


class Watcher:
    def __init__(self) -> None:
        self._ration, self._looked = float(MOST_SAVED), time.monotonic()

    def look(self, pages: list[Page]) -> dict[Page, Events]:
        sights = sights_of({page.document for page in pages})
        members = current_members({page.membership for page in pages})
        allowed = {
            page: sights[page.document] for page in pages if page.membership in members and page.document in sights
        }
        events: dict[Page, Events] = {page: {} if page in allowed else {"gone": None} for page in pages}
        behind = [page for page, sight in allowed.items() if sight.stamp > page.news_since]
        news = news_of({page.document: page.news_since for page in sorted(behind, key=lambda p: p.news_since)[::-1]})
        for page in behind:
            fresh = [row for row in news.get(page.document, ()) if row.created_at > page.news_since]
            page.news_since = max([allowed[page].stamp, *(row.created_at for row in fresh)])
            if theirs := [f"{row.who} {row.deed}." for row in fresh if row.author_id != page.user]:
                events[page]["news"] = " ".join(theirs[-3:])
        for page, sight in allowed.items():
            if sight.text != page.text:
                events[page]["text"] = page.text = sight.text
        for page, name in self._redraws(allowed):
            sight = allowed[page]
            page.stamp, page.state, page.progress = sight.stamp, sight.state, sight.progress
            page.drawn = time.monotonic()
            events[page][name] = sight.stamp.isoformat()
        return events

    def _redraws(self, sights: dict[Page, Sight]) -> Iterator[tuple[Page, str]]:
        now = time.monotonic()
        self._ration, self._looked = min(self._ration + (now - self._looked) * RATION_A_SECOND, MOST_SAVED), now
        for page, sight in sights.items():
            if page.state is None and page.stamp == sight.stamp:
                page.state = sight.state
        for page in sorted(sights, key=lambda page: (page.state == sights[page].state, page.drawn)):
            if self._ration > 0 and (name := page.needs(sights[page])):
                self._ration -= COSTS[name]
                yield page, name
