"""A document's whole record as JSON. Runs, with their prompts and replies, are not part of it."""

import json
import re
from base64 import b64decode
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field, StringConstraints, ValidationError

from revisions.engine.base.refusals import Invalid, Refusal, TooLarge, problems
from revisions.engine.base.values import UNSTORABLE, Value
from revisions.engine.evaluation.comparison import Comparison, Recommendation
from revisions.engine.evaluation.critique import Critique, Row
from revisions.engine.evidence.claims import Move, Status
from revisions.engine.language.marks import FactChange
from revisions.engine.review.manager import Action
from revisions.engine.rubrics.rubric import Rubric
from revisions.engine.text.edits import Edit
from revisions.formats.word.importing import opened
from revisions.formats.word.pending import PendingChange, Verdict

KIND = "revision-workbench record"
# One with no originals, comments, conversation, review, sender or undone decision is still written as format 1.
FORMAT = 2
# For exporting and importing alike.
MAX_BYTES = 500 * 1024 * 1024

Number = Annotated[int, Field(ge=1, le=10**9)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Key = Annotated[str, StringConstraints(max_length=80)]
Moment = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]
_MOST_MODEL_NAME = 500
_KEY = re.compile(r"(?:(?:note|standing|guard):)?[^:]{1,60}")


class Dated(Value):
    created_at: Moment


class Signed(Dated):
    who: Annotated[str, StringConstraints(max_length=150)]


class EditionRecord(Signed):
    number: Number
    task: str
    material: str
    language: Annotated[str, StringConstraints(max_length=20)] = ""
    rubric: Rubric


class Assessed(Dated):
    basis: Annotated[str, StringConstraints(max_length=64)]


class CritiqueRecord(Assessed):
    value: Critique


class ComparisonRecord(Assessed):
    value: Comparison


class VersionRecord(Signed):
    number: Number
    parent: Number | None
    name: Annotated[str, StringConstraints(max_length=100)]
    text: str
    summary: str
    by_person: bool
    picked: bool
    set_aside: bool
    model: Annotated[str, StringConstraints(max_length=_MOST_MODEL_NAME)]
    sender: Annotated[str, StringConstraints(max_length=60)] = ""
    preferences: list[str]
    notes: list[Number]
    edits: list[Edit]
    fact_changes: list[FactChange]
    original: Number | None = None
    """Its place among the originals."""
    critiques: list[CritiqueRecord]
    comparisons: list[ComparisonRecord]


class NoteRecord(Signed):
    number: Number
    text: str
    quote: str
    rejected: Number | None
    proofreading: bool = False
    status: Literal["open", "withdrawn", "met"]


class CommentRecord(Signed):
    number: Number
    reply_to: Number | None
    text: str
    version: Number
    start: Count | None
    end: Count | None
    quote: str
    from_word: bool
    resolved: bool
    withdrawn: bool
    settled_by: Annotated[str, StringConstraints(max_length=150)]
    settled_at: Moment | None


class OriginalRecord(Signed):
    name: Annotated[str, StringConstraints(max_length=255)]
    content: Annotated[str, Field(description="The Word file, in Base64.")]
    text: str
    remarks: list[str]
    changes: list[PendingChange]
    verdicts: dict[Annotated[str, StringConstraints(pattern="^[0-9]{1,9}$")], Verdict]


class DecisionRecord(Signed):
    action: Action
    version: Number
    reason: str
    state: Count
    recommendation: Recommendation | Literal[""]
    automatic: bool
    undone: bool = False


class MessageRecord(Signed):
    kind: Literal["note", "question"]
    text: str
    quote: str
    version: Number | None
    note: Number | None
    made: Number | None
    answer: str
    quotes: list[str]
    read_whole: bool


class ReviewRecord(Signed):
    version: Number
    verdict: Literal["approved", "changes_requested"]
    comment: str


class LockRecord(Signed):
    text: str


class DismissalRecord(Signed):
    key: Key
    quote: str
    problem: str


class SourceRecord(Signed):
    title: Annotated[str, StringConstraints(max_length=200)]
    url: Annotated[str, StringConstraints(pattern=r"^([Hh][Tt][Tt][Pp][Ss]?://\S+)?$")]
    text: str
    status: Literal["ready", "rejected"]
    reason: str
    withdrawn: bool
    excerpts: list[str]


class ClaimRecord(Dated):
    version: Number
    sentence: str
    status: Status
    why: str
    source: Number | None
    """Its place among the sources."""
    quote: str
    start: Count
    moves: list[Move]


class QuestionRecord(Signed):
    text: str
    answer: str


class PositionRecord(Value):
    baseline: Number | None
    candidate: Number | None
    last_action: Action | None
    state: Count


class Record(Dated):
    kind: Literal["revision-workbench record"]
    format: int
    title: Annotated[str, StringConstraints(min_length=1, max_length=200)]
    manager: PositionRecord
    editions: Annotated[list[EditionRecord], Field(min_length=1)]
    versions: list[VersionRecord]
    notes: list[NoteRecord]
    decisions: list[DecisionRecord]
    locks: list[LockRecord]
    dismissals: list[DismissalRecord]
    sources: list[SourceRecord] = []
    claims: list[ClaimRecord] = []
    questions: list[QuestionRecord] = []
    originals: list[OriginalRecord] = []
    comments: list[CommentRecord] = []
    messages: list[MessageRecord] = []
    reviews: list[ReviewRecord] = []


def write_record(record: Record) -> bytes:
    if len(content := record.model_dump_json(indent=1).encode()) > MAX_BYTES:
        why = f"This document's record is larger than the {MAX_BYTES >> 20} MB that can be imported."
        raise TooLarge(f"{why} `workbench backup` keeps all of it.")
    return content


def read_record(name: str, data: bytes) -> Record:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"{name} is larger than the limit of {MAX_BYTES >> 20} MB.")
    try:
        given = json.loads(data, parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        raise Invalid(f"{name} isn't valid JSON, or is cut short. Export the record again.") from None
    if not isinstance(given, dict) or given.get("kind") != KIND:
        raise Invalid(
            f"{name} isn't a record that the workbench exported. To use a text, start a new document from it."
        )
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise Invalid(f"A newer release made {name}. Install that release to import it.")
    try:
        # A model's text may be longer than a person's can, so only the whole has a limit.
        if any(map(UNSTORABLE.search, _strings(given))):
            raise Invalid(f"A text in {name} holds a NUL or a broken character.")
        record = Record.model_validate(given)
    except RecursionError:
        raise Invalid(f"{name} is nested too deeply to be a record.") from None
    except ValidationError as error:
        location, message = problems(error)[0]
        raise Invalid(f"{name} is damaged at {'.'.join(map(str, location))}: {message}.") from None
    for fault in _faults(record):
        raise Invalid(f"{name} is damaged: {fault}.")
    return record


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)


def _faults(record: Record) -> Iterator[str]:
    """What the database's constraints, and the pages, take for granted."""
    for name, rows in ((name, getattr(record, name)) for name in ("editions", "versions", "notes", "comments")):
        if [row.number for row in rows] != list(range(1, len(rows) + 1)):
            yield f"its {name} aren't numbered 1, 2, 3 and so on"
    position, count = record.manager, len(record.versions)
    named = [position.baseline, position.candidate, *(decision.version for decision in record.decisions)]
    named += [review.version for review in record.reviews]
    named += [number for message in record.messages for number in (message.version, message.made)]
    if any(number and number > count for number in named) or bool(count) != bool(position.baseline):
        yield "its manager, a decision, a review or a message names a version that isn't there"
    if position.candidate and position.candidate == position.baseline:
        yield "its candidate is its baseline"
    texts = ["", *(source.text for source in record.sources)]
    for claim in record.claims:
        if (claim.source or 0) >= len(texts) or not texts[claim.source or 0].startswith(claim.quote, claim.start):
            yield "a claim's quotation isn't in its source"
    for comment in record.comments:
        is_placed = comment.version <= count and (comment.start or 0) <= (comment.end or 0) <= len(
            record.versions[comment.version - 1].text
        )
        if not is_placed or (
            comment.reply_to and (comment.reply_to >= comment.number or record.comments[comment.reply_to - 1].reply_to)
        ):
            yield "a comment is on a passage, or in a thread, that isn't there"
    for original in record.originals:
        try:
            opened(original.name, b64decode(original.content, validate=True))
        except (ValueError, Refusal):
            yield f"its file {original.name} can't be read"
    for version in record.versions:
        if (version.original or 0) > len(record.originals):
            yield f"v{version.number} names a file that isn't there"
        if not (1 <= (version.parent or 0) < version.number or (version.number, version.parent) == (1, None)):
            yield f"v{version.number} has no earlier version as its parent"
        made: list[Critique | Comparison] = [row.value for row in version.critiques]
        made += [row.value for row in version.comparisons]
        results: list[Row] = [row for one in made for row in one.results]
        if (
            any(not 1 <= one.edition <= len(record.editions) or len(one.model) > _MOST_MODEL_NAME for one in made)
            or any(not 1 <= row.value.against <= count for row in version.comparisons)
            or any(not 0 < row.weight <= 10**6 or not _KEY.fullmatch(row.key) for row in results)
        ):
            yield f"a critique or comparison of v{version.number} names an edition, version or criterion that can't be"
        findings = [finding for row in version.critiques for r in row.value.results for finding in r.findings]
        if any(not 0 <= (finding.start or 0) <= (finding.end or 0) <= len(version.text) for finding in findings):
            yield f"a finding lies outside v{version.number}"
