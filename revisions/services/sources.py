"""A document's sources, and what runs find in them."""

from collections.abc import Sequence

from revisions.engine.base.phrasing import clipped
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.evidence.sources import Passage
from revisions.engine.ports import AddClaim, Fetch, Page
from revisions.engine.text.prose import is_finished
from revisions.formats.source_file import read_source_file
from revisions.models import Claim, Document, Run, Source, User
from revisions.models.runs import UNFINISHED
from revisions.net.addresses import valid_url
from revisions.queries.runs import improving_runs
from revisions.services.activity import record_on
from revisions.services.manager import managing
from revisions.services.runs import end_runs, start_flow

MOST_SOURCES = 30


def add_text(document: Document, *, author: User | None, text: str, title: str = "") -> Source:
    valid_text(text, "source")
    opening, _, rest = text.strip().partition("\n")
    is_a_heading = rest and len(opening.split()) <= 10 and not is_finished(opening)
    return _add(
        document, author, title, opening.lstrip("# ") * bool(is_a_heading), text=text, status=Source.State.READY
    )


def add_file(document: Document, *, author: User | None, name: str, data: bytes, title: str = "") -> Source:
    """One that can't be read is kept as rejected, with the reason, just as a page is."""
    try:
        read = read_source_file(name, data)
        fields = {
            "text": valid_text(read.text, "file's text"),
            "reason": " ".join(read.losses),
            "status": Source.State.READY,
        }
    except Invalid as refusal:
        fields = {"reason": str(refusal), "status": Source.State.REJECTED}
    return _add(document, author, title, name.rpartition(".")[0] or name, **fields)


def add_url(document: Document, *, author: User | None, url: str, title: str = "") -> Source:
    url = valid_url(url)
    with managing(document):
        run = start_flow("read_source", Fetch(url=url), workspace=document.workspace, document=document, author=author)
        return _add(document, author, title, url, url=url, run=run, status=Source.State.PENDING)


def _add(document: Document, author: User | None, title: str, otherwise: str, **fields: object) -> Source:
    title = (
        valid_remark(title, "title", required=False, most=200)
        or clipped(valid_text(otherwise, "title", required=False), 80)
        or f"Source {document.sources.count() + 1}"
    )
    with managing(document):
        if document.sources.filter(withdrawn=False).count() >= MOST_SOURCES:
            raise Invalid(f"A document can have {MOST_SOURCES} sources. Remove one first.")
        record_on(document, author, "added a source", title)
        return Source.objects.create(document=document, author=author, title=title, **fields)


def withdraw_source(source: Source, *, author: User | None) -> None:
    """It is kept, since earlier versions may cite it."""
    with managing(source.document):
        if improving_runs(source.document).filter(status__in=UNFINISHED, created_at__gt=source.created_at).exists():
            raise Conflict("A run is using this source. Wait for it, or cancel it.", code="run_under_way")
        if Source.objects.filter(pk=source.pk, withdrawn=False).update(withdrawn=True):
            end_runs(Run.objects.filter(source=source), Run.Status.CANCELLED, "cancelled")
            record_on(source.document, author, "removed a source", source.title)


def finish_reading(run: Run, page: Page) -> None:
    """The caller holds the document, here and below."""
    source = run.source
    source.text, source.reason = page.text, page.reason
    source.status = Source.State.READY if page.text else Source.State.REJECTED
    if page.title and source.title == clipped(source.url, 80):
        source.title = clipped(page.title, 200)
    source.save(update_fields=["text", "reason", "status", "title"])


def note_excerpts(document: Document, passages: Sequence[Passage]) -> None:
    for source in document.sources.filter(pk__in={passage.source.id for passage in passages}).defer("text"):
        shown = (passage.text for passage in passages if passage.source.id == str(source.pk))
        source.excerpts = list(dict.fromkeys([*source.excerpts, *shown]))
        source.save(update_fields=["excerpts"])


def add_claim(document: Document, change: AddClaim) -> None:
    claim, moves = change.claim, [move.model_dump() for move in change.moves]
    source = claim.source.id if claim.source else None
    fields = claim.model_dump(exclude={"source"})
    Claim.objects.create(document=document, version=change.version, source_id=source, moves=moves, **fields)
