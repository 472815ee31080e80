"""Copies a whole installation to one file and back, between either kind of database.

The file is gzipped JSON Lines: a heading; then for each table its columns, and a list for each row; then an end mark.
"""

import gzip
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date, datetime
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any, Literal

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import BinaryField, Model
from django.utils import timezone
from pydantic import BaseModel

from revisions.engine.base.refusals import Conflict, Invalid
from revisions.models import User, Workspace
from revisions.services.exclusion import allow_pauses
from workbench.schema import applied_migration, migrate_to, schema_lock

FORMAT = 1
END = {"end": True}
# What only matters to the processes that are running now.
PASSING = {"email", "scratch", "slot", "worker"}

Table = type[Model]
Output = Callable[[], AbstractContextManager[IO[bytes]]]


class Heading(BaseModel):
    kind: Literal["revision-workbench backup"]
    format: int
    migration: str
    made: datetime


def back_up(out: IO[bytes]) -> int:
    """Doesn't migrate, so a new release can back up an old database. Returns the number of rows."""
    with schema_lock():
        if not (migration := applied_migration()):
            raise Invalid("There is nothing to back up. Check WORKBENCH_DATA_DIR and DATABASE_URL.")
        with _snapshot():
            return _write(out, migration)


def restore(file: Path, *, replacing: Output | None = None) -> int:
    """All or nothing. What is there is refused, or first backed up to `replacing`. Returns the number of rows."""
    migration = _heading(file)
    with schema_lock():
        if applied_migration() and is_in_use():
            if applied_migration() != migration:
                raise Conflict("This backup is from another release than the database. Restore it into an empty one.")
        else:
            migrate_to("revisions", migration)
        for _ in _read(file):  # A file that is cut short is refused before anyone is locked out.
            pass
        try:
            with transaction.atomic():
                _clear(migration, replacing)
                _load(file, _tables(migration))
                connection.check_constraints()
                for statement in connection.ops.sequence_reset_sql(no_style(), list(_tables(migration).values())):
                    connection.cursor().execute(statement)
                rows = _verify(file, migration)
                # A worker that is still running one of these remembers steps that the backup may not have.
                _tables(migration)["run"]._default_manager.filter(status="running").update(status="queued", lease=None)
        except (DataError, IntegrityError, ValidationError, LookupError, TypeError, ValueError) as error:
            raise Invalid(f"{file.name} is damaged ({type(error).__name__}), so nothing was restored.") from None
        migrate_to()
        return rows


def is_in_use() -> bool:
    return User.objects.exists() or Workspace.objects.exists()


def _tables(migration: str, *, passing: bool = False) -> dict[str, Table]:
    """As they were at that migration."""
    state = MigrationLoader(None).project_state(("revisions", migration))
    found = {str(model._meta.model_name): model for model in state.apps.get_app_config("revisions").get_models()}
    return {name: found[name] for name in sorted(found) if passing or name not in PASSING}


@contextmanager
def _snapshot() -> Iterator[None]:
    """One moment's view of every table, which holds up no writer."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            allow_pauses()
            yield


def _lines(migration: str) -> Iterator[str]:
    for name, table in _tables(migration).items():
        columns = sorted(field.attname for field in table._meta.concrete_fields)
        yield json.dumps({"table": name, "columns": columns})
        for row in table._default_manager.order_by("pk").values_list(*columns).iterator(_at_once(table)):
            yield json.dumps(row, default=_as_text)
    yield json.dumps(END)


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def _files_in(table: Table) -> list[str]:
    return [field.attname for field in table._meta.concrete_fields if isinstance(field, BinaryField)]


def _at_once(table: Table) -> int:
    return 1 if _files_in(table) else 100


def _write(out: IO[bytes], migration: str) -> int:
    rows = 0
    with gzip.open(out, "wt", compresslevel=6, encoding="utf-8") as file:
        heading = Heading(kind="revision-workbench backup", format=FORMAT, migration=migration, made=timezone.now())
        print(json.dumps(heading.model_dump(mode="json")), file=file)
        for line in _lines(migration):
            print(line, file=file)
            rows += line.startswith("[")
    out.flush()
    return rows


def _read(file: Path) -> Iterator[str]:
    try:
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            yield from lines
    except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeDecodeError):
        raise Invalid(f"{file.name} isn't a backup as `workbench backup` wrote it, or is cut short.") from None
    except OSError as error:
        raise Invalid(f"Can't read {file}: {error.strerror}.") from None


def _heading(file: Path) -> str:
    """Returns the migration that the backup was made at."""
    try:
        heading = Heading.model_validate_json(next(_read(file), ""))
    except ValueError:
        raise Invalid(f"{file.name} isn't a backup as `workbench backup` wrote it.") from None
    if heading.format > FORMAT or ("revisions", heading.migration) not in MigrationLoader(None).disk_migrations:
        raise Invalid(f"A newer release made {file.name}. Install that release to restore it.")
    return heading.migration


def _clear(migration: str, replacing: Output | None) -> None:
    names = [connection.ops.quote_name(table._meta.db_table) for table in _tables(migration, passing=True).values()]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            allow_pauses()
            _lock_out_writers(names)
        if is_in_use():
            if not replacing:
                raise Conflict("This installation isn't empty. With --replace, it is backed up and then replaced.")
            with replacing() as out:  # Whole and on disk before anything is deleted.
                _write(out, migration)
        for name in names:
            cursor.execute(f"DELETE FROM {name}")


def _lock_out_writers(names: list[str]) -> None:
    """Gives way and tries again rather than deadlock with a writer, one of which PostgreSQL would then abort."""
    for _ in range(200):
        with suppress(OperationalError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '200ms'")
            cursor.execute(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
            return
    raise Conflict("The installation is too busy to be replaced. Stop its workers, and try again.")


def _load(file: Path, tables: dict[str, Table]) -> None:
    batch: list[Model] = []
    table: Table = Model
    columns, files, most = list[str](), list[str](), 1
    for line in islice(_read(file), 1, None):
        item = json.loads(line)
        if batch and (isinstance(item, dict) or len(batch) == most):
            type(batch[0])._default_manager.bulk_create(batch)
            batch = []
        if isinstance(item, list):
            row = dict(zip(columns, item, strict=True))
            batch.append(table(**row | {name: b64decode(row[name]) for name in files}))
        elif item != END:
            table, columns = tables[item["table"]], item["columns"]
            files, most = _files_in(table), _at_once(table)


def _verify(file: Path, migration: str) -> int:
    """Reads every row back from the database, and compares it with the file's."""
    rows, table = 0, ""
    for wanted, stored in zip_longest(islice(_read(file), 1, None), _lines(migration), fillvalue="null"):
        # PostgreSQL reorders the keys of JSON, and writes a large number out in full.
        item: Any = json.loads(wanted, parse_int=float)
        if item != json.loads(stored, parse_int=float):
            raise Invalid(f"A row of “{table}” didn't read back as {file.name} has it, so nothing was restored.")
        rows += isinstance(item, list)
        table = item.get("table", table) if isinstance(item, dict) else table
    return rows
