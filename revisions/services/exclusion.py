"""Locks on things that have no row to lock."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction


def lock_number(*name: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(name).encode()).digest()[:8], signed=True)


@contextmanager
def exclusively(*name: object) -> Iterator[None]:
    """A transaction that waits for any other of this name. On SQLite every transaction does so."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock_number(*name)])
        yield


@contextmanager
def exclusively_once_it_writes(*name: object) -> Iterator[None]:
    """As `exclusively`. But SQLite has one lock for all, so there the transaction begins only with the first write."""
    put_off: list[str] = []

    def begin_when_needed(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        if sql.startswith("BEGIN"):
            return put_off.append(sql)
        if put_off and not sql.startswith(
            "SELECT"
        ):  # Which a savepoint is, so an inner transaction is as strict as ever.
            execute(put_off.pop(), None, False, context)
        return execute(sql, params, many, context)

    # The wrapper ends first, since what runs after the commit has transactions of its own.
    with ExitStack() as outer, connection.execute_wrapper(begin_when_needed):
        outer.enter_context(exclusively(*name))
        yield


def allow_pauses() -> None:
    """PostgreSQL ends a transaction that is silent for a whole lease. This one has slow work between its queries."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '5min'")
