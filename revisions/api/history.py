from typing import Literal
from uuid import UUID

from ninja import Query, Router

from revisions.api.access import Request, document_for
from revisions.api.paging import Page, Window
from revisions.api.schemas import Out
from revisions.engine.evaluation.critique import Finding, Result
from revisions.engine.review.causes import Cause
from revisions.engine.review.ledger import State
from revisions.queries.documents import version_of
from revisions.queries.history import History, grid

router = Router(tags=["history"])


class MarkOut(Out):
    kind: str
    change: Literal["added", "dropped", "changed"]
    old: str
    new: str
    old_place: tuple[int, int] | None
    new_place: tuple[int, int] | None
    own: bool
    unsourced: bool


class HunkOut(Out):
    old: tuple[int, int]
    new: tuple[int, int]
    moved: bool


class ChangeOut(Out):
    number: int
    hunks: list[HunkOut]
    causes: list[Cause] | None
    unrequested: bool


class ChangesOut(Out):
    changes: list[ChangeOut]
    marks: list[MarkOut]


class EntryOut(Out):
    id: str
    key: str
    criterion: str
    finding: Finding
    state: State
    raised: int
    since: int
    places: list[tuple[int, int]]
    dismissal: UUID | None


class CellOut(Out):
    version: int
    result: Result | None
    regression: bool


class GridRowOut(Out):
    criterion: str
    cells: list[CellOut]


class GridOut(Out):
    rows: list[GridRowOut]


@router.get("/documents/{id}/changes", response=ChangesOut)
def get_changes(request: Request, id: str, old: int, new: int) -> ChangesOut:
    """Places are a start and an end, in code points. `causes` is null unless `new` descends from `old`."""
    document = document_for(request, id)
    return ChangesOut.model_validate(History(document, version_of(document, new), version_of(document, old)))


@router.get("/documents/{id}/versions/{number}/findings", response=Page[EntryOut])
def list_findings(request: Request, id: str, number: int, window: Query[Window]) -> Page[EntryOut]:
    document = document_for(request, id)
    entries = History(document, version_of(document, number)).ledger
    dismissals = {row.value: row.pk for row in document.dismissals.all()}
    items = [
        EntryOut(
            id=entry.id,
            key=entry.result.key,
            criterion=entry.result.criterion,
            finding=entry.finding,
            state=entry.state,
            raised=entry.raised,
            since=entry.since,
            places=list(entry.places.get(number, ())),
            dismissal=dismissals[entry.dismissal] if entry.dismissal else None,
        )
        for entry in entries[window.offset : window.offset + window.limit]
    ]
    return Page(items=items, count=len(entries))


@router.get("/documents/{id}/grid", response=GridOut)
def get_grid(request: Request, id: str, window: Query[Window]) -> GridOut:
    """Criteria by versions. `limit` and `offset` choose the versions."""
    document = document_for(request, id)
    numbers = window.of(document.versions.values_list("number", flat=True), int).items
    return GridOut.model_validate({"rows": [{"criterion": c, "cells": cells} for c, cells in grid(document, numbers)]})
