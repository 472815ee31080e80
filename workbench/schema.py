"""Brings the database up to date, one process at a time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from revisions.engine.base.refusals import Invalid
from revisions.services.exclusion import lock_number


@contextmanager
def _opened() -> Iterator[Any]:
    """On PostgreSQL, gives a connection from outside the pool, which would hide why connecting failed."""
    driver = connection.Database  # type: ignore[attr-defined]
    try:
        if connection.vendor == "sqlite":
            yield None
        else:
            with driver.connect(**connection.get_connection_params(), autocommit=True) as own:
                yield own
    except (OperationalError, driver.OperationalError) as error:
        where = "DATABASE_URL, and that PostgreSQL is running" if connection.vendor != "sqlite" else "the data folder"
        raise Invalid(f"The database can't be used: {str(error).splitlines()[0]}\nCheck {where}.") from None
    finally:
        connection.close()


@contextmanager
def schema_lock() -> Iterator[None]:
    """Held while the tables change shape, or are being copied. Either kind is freed if its process dies."""
    with _opened() as own, nullcontext() if own else FileLock(settings.DATA_DIR / "migrate.lock"):
        if own:
            own.execute("SELECT pg_advisory_lock(%s)", [lock_number("schema")])
        yield


def applied_migration() -> str | None:
    """The newest of the product's migrations that the database has. A newer release's is refused."""
    loader = MigrationExecutor(connection).loader
    newest = max((name for app, name in loader.applied_migrations if app == "revisions"), default=None)
    if newest and ("revisions", newest) not in loader.disk_migrations:
        raise Invalid("A newer release has upgraded this database. Install that release, or restore an older backup.")
    return newest


def migrate_to(*target: str) -> None:
    """The caller holds the lock."""
    gc.enable()  # Loading does without it, but migrations leave hundreds of megabytes of garbage.
    call_command("migrate", *target, verbosity=0, interactive=False, skip_checks=True)
    gc.collect()


def migrate() -> None:
    """With nothing to do it doesn't wait for the lock, which a long backup may hold."""
    # Two processes can't switch a new SQLite file to WAL at once.
    with _opened(), FileLock(settings.DATA_DIR / "open.lock"):
        applied_migration()
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
    with schema_lock():
        migrate_to()
