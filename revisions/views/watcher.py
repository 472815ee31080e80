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

from revisions.queries.live import Sight, current_members, news_of, sights_of, streamed_texts
from revisions.runtime.database import survive

LOOK_SECONDS = 0.1
SURVEY_SECONDS_A_PAGE = 0.004
CLOCK_SECONDS = 2
# In rough proportion to what each takes to draw.
COSTS = {"document": 6, "progress": 1}
RATION_A_SECOND, MOST_SAVED = 15, 12

Events = dict[str, Any]


@dataclass(eq=False)
class Page:
    """What one open page is known to show."""

    document: UUID
    membership: UUID
    user: UUID
    stamp: datetime
    told_of: datetime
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


def hang_up() -> None:
    """For a server that is stopping. Each page connects again by itself."""
    with _guard:
        for tell in _pages.values():
            tell({"closing": None})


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
        self._sights: dict[Page, Sight] = {}
        self._surveyed = 0.0

    def look(self, pages: list[Page]) -> dict[Page, Events]:
        events: dict[Page, Events] = {page: {} for page in pages}
        if time.monotonic() - self._surveyed > len(pages) * SURVEY_SECONDS_A_PAGE:
            self._survey(pages, events)
        sights, texts = {page: self._sights[page] for page in pages if page in self._sights}, streamed_texts()
        for page in sights:
            if (text := texts.get(page.document, "")) != page.text:
                events[page]["text"] = page.text = text
        for page, name in self._redraws(sights):
            page.stamp, page.state, page.progress = sights[page]
            page.drawn = time.monotonic()
            events[page][name] = page.stamp.isoformat()
        return events

    def _survey(self, pages: list[Page], events: dict[Page, Events]) -> None:
        sights = sights_of({page.document for page in pages})
        members = current_members({page.membership for page in pages})
        self._sights, self._surveyed = {}, time.monotonic()
        for page in pages:
            if page.membership in members and page.document in sights:
                self._sights[page] = sight = sights[page.document]
                if page.state is None and page.stamp == sight.stamp:
                    page.state = sight.state
            else:
                events[page]["gone"] = None
        if behind := [page for page, sight in self._sights.items() if sight.stamp != page.told_of]:
            news = news_of({page.document for page in behind}, since=min(page.told_of for page in behind))
            for page in behind:
                until = sights[page.document].stamp
                fresh = [row for row in news[page.document] if row.stamp and page.told_of < row.stamp <= until]
                page.told_of = until
                if theirs := [f"{row.who} {row.deed}." for row in fresh if row.author_id != page.user]:
                    events[page]["news"] = " ".join(theirs[-3:])

    def _redraws(self, sights: dict[Page, Sight]) -> Iterator[tuple[Page, str]]:
        now = time.monotonic()
        self._ration, self._looked = min(self._ration + (now - self._looked) * RATION_A_SECOND, MOST_SAVED), now
        for page in sorted(sights, key=lambda page: (page.state == sights[page].state, page.drawn)):
            if self._ration > 0 and (name := page.needs(sights[page])):
                self._ration -= COSTS[name]
                yield page, name
