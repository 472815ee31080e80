"""What leaves the workbench: a version as a file, or a document's whole record."""

from base64 import b64encode
from dataclasses import asdict
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeVar

import regex
from babel import default_locale
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import Value
from revisions.formats import record
from revisions.formats import rubric_file as rubric_files
from revisions.formats.html_out import write_html
from revisions.formats.word.blank import Paper, Stationery
from revisions.formats.word.exporting import write_docx
from revisions.formats.word.stamps import Stamp
from revisions.models import Batch, Document, Original, Rubric, Template, Version
from revisions.queries.batches import results_table
from revisions.queries.comments import threads_of
from revisions.queries.documents import version_of
from revisions.queries.history import History
from revisions.queries.originals import for_export, plain_text_of
from revisions.queries.remarks import remarks_on
from revisions.queries.review import versions_with_results

V = TypeVar("V", bound=Value)
Ending = Literal["md", "html", "docx"]

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
CSV = "text/csv"
RUBRIC_TYPES = {"yaml": "application/yaml", "json": "application/json", "csv": CSV}


class File(NamedTuple):
    name: str
    content_type: str
    content: bytes

    def response(self) -> HttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, self.name)}
        return HttpResponse(self.content, self.content_type, headers=headers)


class WordOptions(Value):
    since: int | None = None
    """What changed after that version is tracked."""
    team_comments: bool = False
    reasons: bool = False
    paper: Paper | None = None


def version_file(
    document: Document, number: int, ending: Ending, options: WordOptions, *, by: str = "", languages: str = ""
) -> File:
    """Changes are tracked in the name of `by`, whose `languages`, as a browser gives them, say which paper is usual."""
    version, name, since = version_of(document, number), f"{_stem(document)}-v{number}", options.since
    if since is not None and ending != "docx":
        raise Invalid("Only a Word file can hold tracked changes.")
    if since is None and (options.team_comments or options.reasons):
        raise Invalid("A clean export has none of our comments. Ask for tracked changes too, with `since`.")
    if ending != "docx":
        return text_file(document, version, ending, version.text)
    old, discussions = None if since is None else version_of(document, since), threads_of(document, version.text)
    threads = [one.value for one in discussions]
    if old:
        name = f"{name}-changes-since-v{since}"
        threads += remarks_on(History(document, version, old), reasons=options.reasons)
    paper = for_export(document, number, since) or _stationery(document, options.paper, languages)
    stamp = Stamp(str(document.pk), number, timezone.now().timestamp(), sum(len(one.comments) for one in discussions))
    return File(
        f"{name}.docx",
        WORD,
        write_docx(
            version.text,
            paper,
            since=old.text if old else None,
            by=by,
            threads=threads,
            team=options.team_comments,
            stamp=stamp,
        ),
    )


def text_file(document: Document, version: Version, ending: str, text: str) -> File:
    """Markdown or HTML, of the version's text or of one that was picked from it."""
    text = plain_text_of(document, version, text)
    content, kind = (text, "markdown") if ending == "md" else (write_html(text, document.title), "html")
    return File(f"{_stem(document)}-v{version.number}.{ending}", f"text/{kind}; charset=utf-8", content.encode())


def _stationery(document: Document, paper: Paper | None, languages: str) -> Stationery:
    template = Template.objects.filter(workspace=document.workspace_id).values_list("content", flat=True).first()
    found = regex.search(
        r"\b[a-z]{2,3}(?:-[A-Za-z]{4})?[-_]([A-Za-z]{2})\b", f"{document.language},{languages},{default_locale() or ''}"
    )
    region = found[1].upper() if found else ""
    return Stationery(document.title, document.language, region, paper, bytes(template) if template else None)


def original_file(original: Original) -> File:
    return File(PurePath(original.name).name, WORD, bytes(original.content))


def rubric_file(rubric: Rubric, ending: rubric_files.Ending) -> File:
    """Whole: the criteria that it includes are written out."""
    content, name = rubric.current.value, slugify(rubric.current.value.name, allow_unicode=True)[:60] or "rubric"
    return File(f"{name}.{ending}", RUBRIC_TYPES[ending], rubric_files.write_rubric(content, ending))


def batch_file(batch: Batch) -> File:
    return File(
        f"{slugify(PurePath(batch.name).stem, allow_unicode=True)[:60] or 'batch'}-results.csv",
        CSV,
        results_table(batch),
    )


def record_file(document: Document) -> File:
    content = record.write_record(record_of(document))
    return File(f"{_stem(document)}-record.json", "application/json", content)


def record_of(document: Document) -> record.Record:
    # Read first, so that whatever they name is among the versions, even while a run adds more.
    position, decisions = document.manager.position, list(document.decisions.select_related("author"))
    comments = list(document.comments.select_related("author"))
    messages = list(document.messages.select_related("author"))
    reviews = list(document.reviews.select_related("author"))
    numbers = {row.pk: row.number for row in comments}
    rows = list(versions_with_results(document))
    has_more = comments or messages or reviews or any(d.undone for d in decisions) or any(v.sender for v in rows)
    originals = list(document.originals.select_related("author"))
    files = {row.pk: place for place, row in enumerate(originals, 1)}
    versions = [
        _as(
            record.VersionRecord,
            version,
            parent=version.parent.number if version.parent else None,
            original=files[version.original_id] if version.original_id else None,
            critiques=[_as(record.CritiqueRecord, row) for row in version.critiques.all()],
            comparisons=[_as(record.ComparisonRecord, row) for row in version.comparisons.all()],
        )
        for version in rows
    ]
    editions = document.editions.select_related("author", "rubric").order_by("number")
    claims, sources = (
        list(document.claims.all()),
        list(document.sources.exclude(status="pending").select_related("author")),
    )
    places = {source.pk: place for place, source in enumerate(sources, 1)}
    return record.Record(
        sources=[_as(record.SourceRecord, row) for row in sources],
        claims=[
            _as(record.ClaimRecord, row, source=places[row.source_id] if row.source_id else None) for row in claims
        ],
        questions=[_as(record.QuestionRecord, row) for row in document.questions.select_related("author")],
        kind="revision-workbench record",
        format=record.FORMAT if originals or has_more else 1,
        reviews=[_as(record.ReviewRecord, row) for row in reviews],
        messages=[_as(record.MessageRecord, row) for row in messages],
        originals=[_as(record.OriginalRecord, row, content=b64encode(row.content).decode()) for row in originals],
        comments=[
            _as(record.CommentRecord, row, reply_to=row.reply_to_id and numbers[row.reply_to_id]) for row in comments
        ],
        title=document.title,
        created_at=document.created_at,
        manager=record.PositionRecord(**asdict(position)),
        editions=[_as(record.EditionRecord, edition, rubric=edition.rubric.value) for edition in editions],
        versions=versions,
        notes=[_as(record.NoteRecord, row) for row in document.notes.select_related("author")],
        decisions=[_as(record.DecisionRecord, row) for row in decisions],
        locks=[_as(record.LockRecord, row) for row in document.locks.select_related("author")],
        dismissals=[_as(record.DismissalRecord, row) for row in document.dismissals.select_related("author")],
    )


def _as(kind: type[V], row: object, **derived: object) -> V:
    return kind.model_validate(
        {name: derived[name] if name in derived else getattr(row, name) for name in kind.model_fields}
    )


def _stem(document: Document) -> str:
    return slugify(document.title, allow_unicode=True)[:60] or "document"
