from collections.abc import Callable
from typing import Annotated, Generic, TypeVar

from django.db.models import Model, QuerySet
from ninja import Schema
from pydantic import BaseModel, Field

M = TypeVar("M", bound=Model)
T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    count: int


class Window(Schema):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0

    def of(self, rows: QuerySet[M], present: Callable[[M], T]) -> Page[T]:
        return Page(items=[present(row) for row in rows[self.offset : self.offset + self.limit]], count=rows.count())
