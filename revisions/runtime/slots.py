"""Keeps the calls to one server within its connection's limit, across all workers.

One thread settles all of a process's requests in a transaction, so the cost doesn't grow with the calls that wait.
"""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.db.models.functions import Now

from revisions.models import Run, Slot
from revisions.models.prepared import fetch
from revisions.runtime.context import PROCESS
from revisions.runtime.database import survive
from revisions.runtime.leases import renewal_seconds
from revisions.services.exclusion import exclusively

POLL_SECONDS = 0.05
PAUSE_A_WANT = 0.0005
# A run's next call comes sooner than this, and would otherwise wait for a new thread and connection.
LINGER_SECONDS = 0.1


@dataclass
class Want:
    server: str
    limit: int
    run: Run
    loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)
    granted: asyncio.Event = field(default_factory=asyncio.Event)
    id: UUID = field(default_factory=uuid4)


class Place(NamedTuple):
    turn: int
    workspace: UUID
    id: UUID
    held: bool


_wants: dict[UUID, Want] = {}
_changed = threading.Event()
_dispatcher: threading.Thread | None = None
_guard = threading.Lock()


@asynccontextmanager
async def slot(server: str, limit: int, run: Run) -> AsyncIterator[None]:
    global _dispatcher
    want = Want(server, limit, run)
    with _guard:
        _wants[want.id] = want
        if _dispatcher is None:
            _dispatcher = threading.Thread(target=_dispatch, name="slots", daemon=True)
            _dispatcher.start()
    _changed.set()
    try:
        await want.granted.wait()
        yield
    finally:
        with _guard:
            del _wants[want.id]
        _changed.set()


def wait_until_returned(seconds: float) -> None:
    """For a process about to exit, whose slots would otherwise be lost to others for a whole lease."""
    if dispatcher := _dispatcher:
        dispatcher.join(seconds)


def _dispatch() -> None:
    global _dispatcher
    ledger = _Ledger()
    while True:
        _changed.clear()
        settled = survive(ledger.settle, "Sharing out calls")
        if settled and not ledger.has_rows:
            _changed.wait(LINGER_SECONDS)
        with _guard:
            if settled and not _wants and not _changed.is_set() and not ledger.has_rows:
                _dispatcher = None
                break
        if settled:
            # With a long line there is always a change, and several are settled as cheaply as one.
            time.sleep(min(len(_wants) * PAUSE_A_WANT, POLL_SECONDS))
            _changed.wait(POLL_SECONDS if ledger.waits_for_others else renewal_seconds())
        else:
            time.sleep(0.5)
    connection.close()


class _Ledger:
    """Makes the table match what this process wants. It starts from the table each time, so a failure loses nothing."""

    def __init__(self) -> None:
        self._renewed = time.monotonic()
        self._lapsed: dict[UUID, float] = {}
        self.waits_for_others = self.has_rows = False

    def settle(self) -> None:
        with exclusively("slots"):
            with _guard:
                wants = dict(_wants)
            lines, others = self._read(wants)
            grants = self._write(wants, lines)
        waiting = [want for want in wants.values() if not want.granted.is_set()]
        for want in waiting:
            if want.id in grants:
                want.loop.call_soon_threadsafe(want.granted.set)
        self.has_rows = bool(wants)
        self.waits_for_others = others and any(want.id not in grants for want in waiting)

    def _read(self, wants: dict[UUID, Want]) -> tuple[dict[str, list[Place]], bool]:
        """Each server's line, without what is void or no longer wanted; and whether another process is in one."""
        if time.monotonic() - self._renewed > renewal_seconds():
            Slot.objects.filter(process=PROCESS).update(due_at=Now() + settings.LEASE)
            self._renewed = time.monotonic()
        lines, gone, others = defaultdict(list), [], False
        rows = fetch(
            lambda: (
                Slot.objects.annotate(mine=Q(process=PROCESS), lapsed=Q(due_at__lte=Now()))
                .order_by("turn", "created_at")
                .values_list("server", "mine", "lapsed", *Place._fields)
            )
        )
        now, earlier, self._lapsed = time.monotonic(), self._lapsed, {}
        for server, mine, lapsed, turn, workspace, id, held in rows:
            # After an outage everyone's rows have lapsed, so their owners get a moment to renew them.
            void = lapsed and now - self._lapsed.setdefault(id, earlier.get(id, now)) > renewal_seconds()
            if id in wants or not (mine or void):
                lines[server].append(Place(turn, workspace, id, held))
                others |= not mine
            else:
                gone.append(id)
        if gone:
            Slot.objects.filter(pk__in=gone).delete()
        return lines, others

    def _write(self, wants: dict[UUID, Want], lines: dict[str, list[Place]]) -> set[UUID]:
        """Adds the new wants to their lines. Returns those of this process that hold a slot now."""
        known = {place.id: place for line in lines.values() for place in line}
        turns = {}
        for want in wants.values():
            if want.id not in known:
                line, workspace = lines[want.server], want.run.workspace_id
                turns[want.id] = _next_turn(line, workspace)
                line.append(Place(turns[want.id], workspace, want.id, want.granted.is_set()))
        grants = set()
        for line in lines.values():
            for position, place in enumerate(sorted(line, key=lambda place: (not place.held, place.turn))):
                if place.id in wants and (place.held or position < wants[place.id].limit):
                    grants.add(place.id)
        Slot.objects.bulk_create(_row(wants[id], turn, id in grants) for id, turn in turns.items())
        if promoted := [id for id in grants if id in known and not known[id].held]:
            Slot.objects.filter(pk__in=promoted).update(held=True)
        return grants


def _next_turn(line: list[Place], workspace: UUID) -> int:
    """Workspaces take turns: a call follows its own workspace's others, but not all of a busier workspace's."""
    serving = max((place.turn for place in line if place.held), default=min((place.turn for place in line), default=0))
    return 1 + max([serving, *(place.turn for place in line if place.workspace == workspace)])


def _row(want: Want, turn: int, held: bool) -> Slot:
    owners = {"run": want.run.pk, "workspace": want.run.workspace_id, "process": PROCESS}
    return Slot(id=want.id, server=want.server, turn=turn, held=held, due_at=Now() + settings.LEASE, **owners)
