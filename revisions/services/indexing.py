"""Keeps a document's search entries in step with it, in the transaction that changes it."""

from django.db import connection

from revisions.engine.text.searching import entries
from revisions.models import Document, SearchEntry, Version
from revisions.models.prepared import insert

Source = SearchEntry.Source


def index_version(version: Version) -> None:
    about = {"document_id": version.document_id, "source": Source.TEXT, "version": version.number}
    new = entries(version.text, without=version.parent.text if version.parent else "")
    insert([SearchEntry(**about, **entry._asdict()) for entry in new])


def index_title_and_task(document: Document, *, first: bool = False) -> None:
    if not first:
        SearchEntry.objects.filter(document=document).exclude(source=Source.TEXT).delete()
    texts = {Source.TITLE: document.title, Source.TASK: document.current.task}
    rows = (SearchEntry(document=document, source=one, **e._asdict()) for one in texts for e in entries(texts[one]))
    insert(list(rows))


def forget_the_deleted() -> None:
    """SQLite's index only marks a deleted row's keys, until it is merged."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("INSERT INTO search_index(search_index) VALUES ('optimize')")
