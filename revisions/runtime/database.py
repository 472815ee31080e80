"""Database work for the event loop that runs flows. A few threads serve all runs, which bounds the connections."""

import asyncio
import contextvars
import errno
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from shutil import disk_usage
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import Error, InterfaceError, InternalError, OperationalError, connection

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# The last is how PostgreSQL reports a transaction that it ended for being silent too long.
OUTAGES = (OperationalError, InterfaceError, InternalError)
WAITS = (0, 0.5, 1, 2, 4, 8)

# SQLite has one writer, and threads that compete for it sleep far longer than they would queue.
_THREADS = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "database")


def is_a_full_disk(error: BaseException) -> bool:
    cause = error.__cause__ or error
    return (
        getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(cause, "sqlstate", "") == "53100"  # PostgreSQL's.
        or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT)
        # SQLite calls it an I/O error when its log can't grow.
        or (
            getattr(cause, "sqlite_errorname", "").startswith("SQLITE_IOERR")
            and disk_usage(settings.DATA_DIR).free < 2**20
        )
    )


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
        except OUTAGES as error:
            if (wait := next(waits, None)) is None:
                raise
            log.warning(
                "%s; trying again.", "The disk is full" if is_a_full_disk(error) else "The database didn't answer"
            )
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
