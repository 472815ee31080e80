"""Finds a workspace's own things. Another workspace's are not found, exactly like those that don't exist."""

from typing import TypeVar
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db.models import Model, QuerySet

from revisions.engine.base.refusals import NotFound

M = TypeVar("M", bound=Model)


def one(rows: QuerySet[M], id: str | UUID) -> M:
    try:
        return rows.get(pk=id)
    except (ObjectDoesNotExist, ValidationError):
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}.") from None
