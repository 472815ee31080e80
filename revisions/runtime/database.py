"""Database work for the event loop that runs flows. A few threads serve all runs, which bounds the connections."""

import asyncio
import contextvars
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import Error, InterfaceError, InternalError, OperationalError, connection

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# The last is how PostgreSQL reports a transaction that it ended for being silent too long.
OUTAGES = (OperationalError, InterfaceError, InternalError)
WAITS = (0, 0.5, 1, 2, 4, 8)

# SQLite has one writer, and threads that compete for it sleep far longer than they would queue.
_THREADS = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "database")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Outlasts a restart of the database, so `work` must be safe to repeat. Cancelling doesn't interrupt an attempt."""

    def run() -> T:
        try:
            return work(*args, **kwargs)
        except Error:
            connection.close()
            raise

    waits = iter(WAITS)
    while True:
        try:
            return await asyncio.shield(asyncio.wrap_future(_THREADS.submit(contextvars.copy_context().run, run)))
        except OUTAGES:
            if (wait := next(waits, None)) is None:
                raise
            log.warning("The database didn't answer; trying again.")
            await asyncio.sleep(wait)


def survive(chore: Callable[[], object], name: str) -> bool:
    """For the chores that a thread repeats for ever. Says whether this turn worked."""
    try:
        chore()
    except Exception as error:
        log.warning("%s failed; trying again.", name, exc_info=not isinstance(error, OUTAGES))
        connection.close()
        return False
    return True
