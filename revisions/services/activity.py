"""The activity log. Call these inside the transaction that does the deed."""

from revisions.models import Activity, Document, User, Workspace
from revisions.models.prepared import insert


def record(workspace: Workspace, author: User | None, kind: Activity.Kind, deed: str, detail: str = "") -> None:
    _add(author, workspace=workspace, kind=kind, deed=deed, detail=detail)


def record_on(
    document: Document, author: User | None, deed: str, detail: str = "", kind: Activity.Kind = Activity.Kind.DOCUMENT
) -> None:
    where = {"workspace_id": document.workspace_id, "document": document, "stamp": document.updated_at}
    _add(author, kind=kind, deed=deed, detail=detail, **where)


def record_event(document: Document, deed: str, detail: str = "") -> None:
    """What came of a person's request, later and by itself."""
    where = {"workspace_id": document.workspace_id, "document": document, "stamp": document.updated_at}
    _add(None, kind=Activity.Kind.DECISION, deed=deed, detail=detail, automatic=True, **where)


def _add(author: User | None, **fields: object) -> None:
    insert([Activity(author=author, token=author.through if author else "", **fields)])
