"""Queries that the ORM compiles once, for those that every run makes. Compiling takes ten times as long as running.

Each is a function of its values alone, called once with placeholders for them:

    fetch(lambda document: Note.objects.filter(document=document), document)

A value may stand only where SQL takes one parameter, so not in a list or an `if`. None equals nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.sql import UpdateQuery

R = TypeVar("R")
B = TypeVar("B")

_compiled: dict[object, Any] = {}


class _Placeholder(Expression):
    def __init__(self, place: int) -> None:
        super().__init__(Field())
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


def _once(build: Callable[..., B], count: int, compile: Callable[[B], Any]) -> Any:
    if (key := (build.__module__, build.__code__)) not in _compiled:
        assert not build.__closure__, "It would keep the first call's values"
        _compiled[key] = compile(build(*map(_Placeholder, range(count))))
    return _compiled[key]


def _filled(params: Sequence[Any], values: Sequence[object], database: Any) -> list[Any]:
    def stored(value: object) -> object:
        value = value.pk if isinstance(value, Model) else value
        if isinstance(value, UUID) and not database.features.has_native_uuid_field:
            return value.hex
        return database.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value

    return [stored(values[one.place]) if isinstance(one, _Placeholder) else one for one in params]


def _select(rows: QuerySet[Any, Any]) -> Any:
    compiler = rows.all().query.get_compiler(DEFAULT_DB_ALIAS)
    return rows, compiler, *compiler.as_sql()


def fetch(build: Callable[..., QuerySet[Any, R]], *values: object) -> list[R]:
    template, compiled, sql, params = _once(build, len(values), _select)
    rows, compiler = template.all(), copy(compiled)
    compiler.connection = database = connections[DEFAULT_DB_ALIAS]  # Each thread has its own.
    compiler.as_sql = lambda: (sql, _filled(params, values, database))
    rows.query.get_compiler = lambda *_, **__: compiler
    return list(rows)


def first(build: Callable[..., QuerySet[Any, R]], *values: object) -> R | None:
    """The query limits itself."""
    return next(iter(fetch(build, *values)), None)


def _update(built: tuple[QuerySet[Any], Mapping[str, object]]) -> Any:
    query: Any = built[0].query.chain(UpdateQuery)
    query.add_update_values(built[1])
    return query.get_compiler(DEFAULT_DB_ALIAS).as_sql()


def update(build: Callable[..., tuple[QuerySet[Any], Mapping[str, object]]], *values: object) -> int:
    """`build` gives the rows and their changes. Returns how many there were."""
    (sql, params), database = _once(build, len(values), _update), connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(sql, _filled(params, values, database))
        return int(cursor.rowcount)


@cache
def _insert(table: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in table._meta.concrete_fields if field is not table._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {table._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", fields


def insert(rows: Sequence[Model], on_conflict: str = "") -> None:
    """Of one table, with plain values. They can't be saved again afterwards."""
    if rows:
        (sql, fields), database = _insert(type(rows[0])), connections[DEFAULT_DB_ALIAS]
        values = [[field.get_db_prep_save(getattr(row, field.attname), database) for field in fields] for row in rows]
        with database.cursor() as cursor:
            cursor.executemany(f"{sql} ON CONFLICT {on_conflict}" if on_conflict else sql, values)
