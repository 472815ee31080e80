"""Finding documents by the words of their title, their task or any version."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Case, Exists, F, OuterRef, QuerySet, When, Window
from django.db.models.expressions import Expression, Value
from django.db.models.functions import RowNumber

from revisions.engine.base.values import valid_remark
from revisions.engine.text import searching
from revisions.models import Document, SearchEntry

# A term in more entries than this is found sooner by reading the newest documents.
COMMON = 2000
SAMPLE = 30
_IN_THE_INDEX = {
    "sqlite": ("SELECT rowid FROM search_index WHERE search_index MATCH %s", '"{}"*', " AND "),
    "postgresql": (
        "SELECT id FROM revisions_searchentry WHERE array_to_tsvector(string_to_array(keys, ' ')) @@ %s::tsquery",
        "'{}':*",
        " & ",
    ),
}


class Match(NamedTuple):
    source: str
    version: int | None
    pieces: list[searching.Piece]

    @property
    def line(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def _terms(search: str) -> list[str]:
    return searching.terms_of(valid_remark(search, "search", required=False, most=searching.LONGEST_SEARCH))


def having(workspace: UUID, documents: QuerySet[Document], search: str) -> QuerySet[Document]:
    """Those with every term."""
    if not (terms := _terms(search)):
        return documents.none() if search.strip() else documents
    for term in terms:
        holding = SearchEntry.objects.filter(folded__contains=term)
        if _is_common(workspace, term) or (ids := _few_candidates(term)) is None:
            documents = documents.filter(Exists(holding.filter(document=OuterRef("pk"))))
        else:
            documents = documents.filter(pk__in=holding.filter(pk__in=ids).values("document"))
    return documents


def _is_common(workspace: UUID, term: str) -> bool:
    """By a sample. The index would gather all its matches before it gave the first."""
    newest = Document.objects.filter(workspace=workspace, place=Document.Place.INBOX).order_by("-updated_at")[:SAMPLE]
    holding = SearchEntry.objects.filter(document__in=newest.values("pk"), folded__contains=term)
    return holding.values("document").distinct().count() > SAMPLE // 2


def _few_candidates(term: str) -> list[int] | None:
    if not (prefixes := searching.prefixes_for(term)):
        return None
    sql, prefix, both = _IN_THE_INDEX[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} LIMIT {COMMON}", [both.join(map(prefix.format, prefixes))])
        ids = [id for (id,) in cursor.fetchall()]
    return ids if len(ids) < COMMON else None


def matches_in(documents: Collection[UUID], search: str) -> dict[UUID, Match]:
    """Each one's line with the most terms, from its latest version that brought such a line, or else its task."""
    if not (terms := _terms(search)):
        return {}
    hits: Expression = Value(0)
    for term in terms:
        hits += Case(When(folded__contains=term, then=1), default=0)
    rows = SearchEntry.objects.filter(document__in=documents).exclude(source=SearchEntry.Source.TITLE)
    order = F("hits").desc(), F("version").desc(nulls_last=True), F("id").asc()
    ranked = (
        rows.annotate(hits=hits)
        .filter(hits__gt=0)
        .annotate(rank=Window(RowNumber(), partition_by="document", order_by=order))
    )
    return {
        document: Match(source, version, searching.matching_line(text, folded, terms))
        for document, source, version, text, folded in ranked.filter(rank=1).values_list(
            "document", "source", "version", "text", "folded"
        )
    }
