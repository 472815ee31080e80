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
    id = uuid.uuid4()
    try:
        while not await in_database(_take, id, server, limit, lease):
            await asyncio.sleep(POLL_SECONDS)
        yield
    finally:
        await in_database(Slot.objects.filter(pk=id).delete)


def _take(id: uuid.UUID, server: str, limit: int, lease: uuid.UUID) -> bool:
    slots, live = Slot.objects.filter(server=server), Run.objects.filter(lease__isnull=False).values("lease")
    taken = set(slots.filter(lease__in=live).values_list("number", flat=True))
    if len(taken) >= limit:
        return False
    number = next(number for number in range(limit) if number not in taken)
    try:
        with transaction.atomic():
            slots.filter(number=number).exclude(lease__in=live).delete()
            Slot.objects.create(id=id, server=server, number=number, lease=lease)
    except IntegrityError:
        return False
    return True
