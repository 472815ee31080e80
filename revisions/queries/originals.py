"""The Word file that a version is exported into, and the changes that others left pending in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from revisions.engine.text.diff import carried, hunks
from revisions.engine.text.prose import Span
from revisions.engine.text.tokens import as_plain_text
from revisions.formats.word import exporting
from revisions.formats.word.pending import PendingChange
from revisions.models import Document, Original, Version
from revisions.models.prepared import fetch

_MOST_FILES = 10


class Pending(NamedTuple):
    change: PendingChange
    place: Span


def original_of(document: Document, number: int) -> Original | None:
    """Its own, or its nearest ancestor's. The content is fetched only if it is asked for."""
    if not (
        originals := {
            row.pk: row for row in fetch(lambda id: Original.objects.filter(document=id).defer("content"), document)
        }
    ):
        return None
    rows = {n: (parent, id) for n, parent, id in document.versions.values_list("number", "parent__number", "original")}
    while number in rows and not rows[number][1]:
        number = rows[number][0]
    return originals[rows[number][1]] if number in rows else None


def first_version_of(original: Original) -> Version:
    return Version.objects.filter(original=original)[0]


@dataclass
class _OtherFiles:
    original: Original

    def __iter__(self) -> Iterator[bytes]:
        rows = Original.objects.filter(document=self.original.document_id).exclude(pk=self.original.pk)
        return map(bytes, rows.order_by("-created_at").values_list("content", flat=True)[:_MOST_FILES].iterator(1))


def for_export(document: Document, number: int, since: int | None = None) -> exporting.KeptFile | None:
    if not (original := original_of(document, number)):
        return None
    text = first_version_of(original).text
    is_later = since is not None and original_of(document, since) != original
    verdicts = {int(number): verdict for number, verdict in original.verdicts.items()}
    return exporting.KeptFile(bytes(original.content), text, verdicts, _OtherFiles(original), is_later)


def plain_text_of(document: Document, version: Version, text: str | None = None) -> str:
    """Of the version, or of a text made from it, for wherever the Word file doesn't go."""
    text = version.text if text is None else text
    return as_plain_text(text) if "⟦" in text and original_of(document, version.number) else text


def undecided_in(original: Original | None, version: Version) -> list[Pending]:
    undecided = [one for one in original.changes if str(one["number"]) not in original.verdicts] if original else []
    changes = [PendingChange.model_validate(one) for one in undecided]
    found = hunks(original.text, version.text) if original and changes else []
    return [Pending(change, carried(Span(change.start, change.end), found)) for change in changes]
