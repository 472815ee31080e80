"""Locks on things that have no row to lock."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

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


def allow_pauses() -> None:
    """PostgreSQL ends a transaction that is silent for a whole lease. This one has slow work between its queries."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '5min'")
