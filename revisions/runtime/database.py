"""Database work for the event loops that run flows. A few threads serve them all, which bounds the connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import DatabaseError, InterfaceError, connection

P = ParamSpec("P")
T = TypeVar("T")

# SQLite has one writer, and threads that compete for it sleep far longer than they would queue.
_THREADS = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "database")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Once begun, the work is finished even if the caller is cancelled."""

    def run() -> T:
        try:
            return work(*args, **kwargs)
        except (DatabaseError, InterfaceError):
            connection.close()
            raise

    return await asyncio.shield(asyncio.wrap_future(_THREADS.submit(run)))
