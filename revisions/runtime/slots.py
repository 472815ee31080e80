"""Keeps the calls to one server within its connection's limit, across all workers."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from django.db import IntegrityError, transaction

from revisions.models import Run, Slot
from revisions.runtime.database import in_database

POLL_SECONDS = 0.1


@asynccontextmanager
async def slot(server: str, limit: int, lease: uuid.UUID) -> AsyncIterator[None]:
    """Slots go in order of arrival, so a run with many calls doesn't starve the others."""
    wanted = Slot(server=server, lease=lease)
    try:
        while not await in_database(_take, wanted, limit):
            await asyncio.sleep(POLL_SECONDS)
        yield
    finally:
        await in_database(Slot.objects.filter(pk=wanted.pk).delete)


def _take(wanted: Slot, limit: int) -> bool:
    slots = Slot.objects.filter(server=wanted.server)
    live = Run.objects.filter(lease__isnull=False).values("lease")
    others = list(slots.filter(lease__in=live).exclude(pk=wanted.pk).values_list("number", "created_at"))
    taken = {number for number, _ in others if number is not None}
    ahead = sum(number is None and since < wanted.created_at for number, since in others)
    if len(taken) + ahead >= limit:
        if wanted._state.adding:
            wanted.save()
        return False
    wanted.number = next(number for number in range(limit) if number not in taken)
    try:
        with transaction.atomic():
            slots.exclude(lease__in=live).delete()
            wanted.save()
    except IntegrityError:
        wanted.number = None
    return wanted.number is not None
