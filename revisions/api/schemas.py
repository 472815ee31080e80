"""What the API answers with."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar
from uuid import UUID

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from revisions import models
from revisions.engine.base.refusals import Invalid
from revisions.engine.evaluation.comparison import Comparison
from revisions.engine.evaluation.critique import Critique
from revisions.engine.evaluation.open_points import Blocker
from revisions.engine.review.manager import Action, NextAction, ReviewStatus
from revisions.engine.rubrics.rubric import Criterion, Rubric, build_rubric
from revisions.queries.blockers import Cases
from revisions.queries.reports import Report


class In(BaseModel):
    """A misspelt field is an error rather than silently ignored."""

    model_config = ConfigDict(extra="forbid")


class Out(BaseModel):
    model_config = ConfigDict(from_attributes=True)


S = TypeVar("S", bound=Out)


class SignedOut(Out):
    id: UUID
    author: Annotated[
        str | None, Field(validation_alias=AliasChoices("who", "author")), BeforeValidator(lambda who: who or None)
    ]
    created_at: datetime


class RubricOut(Out):
    id: UUID
    edition: int
    name: str
    description: str
    saved: Annotated[bool, Field(description="False for one document's own criteria, which no rubric route takes.")]
    archived: bool
    criteria: list[Criterion]
    includes: list[UUID]


class StepOut(Out):
    """For people to read. A release may name and divide the steps differently."""

    name: str
    round: int | None
    status: Literal["running", "done", "stopped"]
    detail: str


class UsageOut(Out):
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class RunOut(Out):
    id: UUID
    document_id: UUID | None
    status: models.Run.Status
    stop_reason: str | None
    error: str | None
    flow: Annotated[str, Field(description="The kind of run. One that revises a document is `improve`.")]
    waiting_for: Literal["answer", "approval"] | None
    question: str | None
    after: Annotated[list[UUID], Field(description="Runs that it waits for: tests of a model, with their own `usage`.")]
    outcome: Annotated[dict[str, Any] | None, Field(description="As the route that started the run describes.")]
    steps: list[StepOut]
    usage: UsageOut
    created_at: datetime
    finished_at: datetime | None


class ManagerOut(Out):
    baseline: int | None
    candidate: int | None
    review_status: ReviewStatus
    reason: str
    next_action: NextAction
    state: int


class DocumentOut(Out):
    id: UUID
    title: str
    task: str
    material: str
    language: Annotated[str, Field(description="Its code, as chosen or else as detected.")]
    place: models.Document.Place
    edition: int
    rubric: RubricOut
    run: RunOut | None
    manager: ManagerOut
    created_at: datetime
    updated_at: datetime


class VersionOut(Out):
    number: int
    parent: int | None
    text: str
    summary: str
    name: str
    set_aside: bool
    author: str | None
    model: str | None
    sender: Annotated[str | None, Field(description="The assistant in another tool that sent it.")]
    preferences: list[str]
    critique: Critique | None
    comparison: Comparison | None
    blockers: Annotated[list[Blocker], Field(description="Empty when it may be accepted unread.")]
    created_at: datetime


class SegmentOut(Out):
    op: Literal["equal", "delete", "insert"]
    text: str


class DiffOut(Out):
    segments: list[SegmentOut]


class DecisionOut(SignedOut):
    action: Action
    version: int
    reason: str
    automatic: bool
    undone: bool


def rubric_in(body: dict[str, Any]) -> Rubric:
    """A rubric that the API gave out can be sent back as it is."""
    read_only = {*RubricOut.model_fields, "others", "remarks"} - Rubric.model_fields.keys()
    return build_rubric({name: value for name, value in body.items() if name not in read_only})


def unsaved_rubric_in(body: dict[str, Any]) -> Rubric:
    """One that the API gave out has an `edition`, and the criteria of what it includes among its own."""
    if body.get("includes") and "edition" not in body:
        advice = "Save it with POST /rubrics, and send the rubric that comes back, or its id."
        raise Invalid(f"Only a saved rubric can have `includes`. {advice}", code="invalid_rubric")
    return rubric_in(body)


def rubric_out(edition: models.RubricEdition) -> RubricOut:
    about = {"id": edition.rubric_id, "edition": edition.number, "archived": edition.rubric.archived}
    about["saved"] = edition.rubric.listed
    return RubricOut.model_validate(
        {**about, "includes": [one.id for one in edition.inclusions], **dict(edition.value)}
    )


def run_out(report: Report) -> RunOut:
    run = report.run
    derived: dict[str, object] = {"steps": report.stages, "usage": report.usage}
    question = run.asking["question"] if run.asking else None
    derived |= {"question": question or None, "waiting_for": {None: None, "": "approval"}.get(question, "answer")}
    return _out(RunOut, run, stop_reason=run.stop_reason or None, error=run.error or None, **derived)


def document_out(document: models.Document, run: Report | None) -> DocumentOut:
    edition = document.current
    derived = {"edition": edition.number, "rubric": rubric_out(edition.rubric), "run": run_out(run) if run else None}
    return _out(DocumentOut, document, task=edition.task, material=edition.material, **derived)


def version_out(version: models.Version, edition: int, cases: Cases) -> VersionOut:
    critiques, comparisons = list(version.critiques.all()), list(version.comparisons.all())
    return _out(
        VersionOut,
        version,
        parent=version.parent.number if version.parent else None,
        author=version.who or None,
        model=version.model or None,
        sender=version.sender or None,
        critique=critiques[-1].value if critiques else None,
        comparison=comparisons[-1].value.under(edition) if comparisons else None,
        blockers=cases.blockers(version),
    )


def _out(schema: type[S], row: object, **derived: object) -> S:
    fields = {name: derived[name] if name in derived else getattr(row, name) for name in schema.model_fields}
    return schema.model_validate(fields)
