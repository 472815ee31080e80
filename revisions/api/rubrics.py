from datetime import datetime
from typing import Any, get_args
from uuid import UUID

from django.http import HttpResponse
from ninja import Body, File, Form, Query, Router, Status, UploadedFile
from pydantic import TypeAdapter

from revisions.api.access import Request
from revisions.api.openapi import answers_with
from revisions.api.paging import Page, Window
from revisions.api.schemas import In, Out, RubricOut, RunOut, rubric_in, rubric_out, run_out, unsaved_rubric_in
from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.base.refusals import Invalid
from revisions.engine.flows.suggest import Basis
from revisions.engine.flows.try_rubric import Sample
from revisions.engine.rubrics.rubric import Rubric as RubricValue
from revisions.engine.rubrics.rubric_changes import RubricChange
from revisions.formats.imported import uploaded
from revisions.formats.rubric_columns import Answers, Meaning, Question
from revisions.formats.rubric_file import Ending, read_rubrics, starters
from revisions.models import Rubric
from revisions.queries.exports import RUBRIC_TYPES, rubric_file
from revisions.queries.lookup import one
from revisions.queries.reports import Report
from revisions.queries.rubrics import history_of, saved_rubrics
from revisions.queries.trust import models_used, standing_of
from revisions.services import authoring, rubrics

router = Router(tags=["rubrics"], by_alias=True)


class ImportedOut(RubricOut):
    others: list[RubricOut]
    remarks: list[str]


class PreviewOut(Out):
    rubric: RubricValue
    remarks: list[str]
    questions: list[Question]


class EditionOut(RubricOut):
    author: str | None
    created_at: datetime
    changes: list[RubricChange]


class Suggesting(In):
    source: Basis
    text: str
    purpose: str = ""


class Trying(In):
    rubric: dict[str, Any]
    texts: list[str]


class TallyOut(Out):
    key: str
    criterion: str
    verdicts: int
    unclear: int
    overruled: int
    agreed: int
    disagreed: int
    mark: str


class CaseOut(Out):
    document_id: UUID
    version: int
    recommendation: str
    answer: str


class TrustOut(Out):
    model: str
    agreed: int
    disagreed: int
    undecided: int
    criteria: list[TallyOut]
    cases: list[CaseOut]


def _rubric(request: Request, id: object) -> Rubric:
    return one(saved_rubrics(request.auth.workspace), str(id))


def _content(request: Request, body: dict[str, Any]) -> tuple[RubricValue, list[Rubric] | None]:
    if (ids := body.get("includes")) is None:
        return rubric_in(body), None
    if not isinstance(ids, list) or len(ids) > rubrics.MOST_INCLUDED:
        raise Invalid(f"`includes` is a list of up to {rubrics.MOST_INCLUDED} rubrics' ids.", code="invalid_rubric")
    includes = [_rubric(request, id) for id in ids]
    only_theirs = {"criteria": includes[0].current.value.criteria} if includes and not body.get("criteria") else {}
    return rubric_in(body | only_theirs), includes


@router.get("/rubrics", response=Page[RubricOut])
def list_rubrics(request: Request, window: Query[Window], archived: bool = False) -> Page[RubricOut]:
    rows = saved_rubrics(request.auth.workspace).filter(archived=archived).select_related("edition__rubric")
    return window.of(rows, lambda rubric: rubric_out(rubric.current))


@router.post("/rubrics", response={201: RubricOut})
def create_rubric(request: Request, body: Body[dict[str, Any]]) -> Status[RubricOut]:
    """The body is a rubric as in a rubric file, and may have `includes`: the ids of other rubrics."""
    member, (content, includes) = request.auth, _content(request, body)
    rubric = rubrics.create_rubric(
        workspace=member.workspace, author=member.user, content=content, includes=includes or ()
    )
    return Status(201, rubric_out(rubric.current))


@router.get("/rubrics/starters", response=Page[RubricValue])
def list_starters(request: Request) -> Page[RubricValue]:
    return Page(items=list(starters().values()), count=len(starters()))


def _answers(columns: str) -> Answers:
    try:
        return TypeAdapter(dict[str, Meaning]).validate_json(columns)
    except ValueError:
        raise Invalid(f"`columns` is JSON that gives a heading {listed(get_args(Meaning), last='or')}.") from None


@router.post("/rubrics/preview", response=Page[PreviewOut])
def preview_file(request: Request, file: File[UploadedFile], columns: Form[str] = "{}") -> Page[PreviewOut]:
    """The rubrics in a file. Nothing is stored. `columns` answers its `questions`, as in {"Score": "weight"}."""
    found = read_rubrics(*uploaded(file), _answers(columns))
    return Page(items=list(map(PreviewOut.model_validate, found)), count=len(found))


@router.post("/rubrics/import", response={201: ImportedOut})
def import_file(
    request: Request, file: File[UploadedFile], name: Form[str] = "", columns: Form[str] = "{}"
) -> Status[ImportedOut]:
    """Saves every rubric in the file, or the one with this `name`. The answer is the first, with the `others`."""
    found, member = read_rubrics(*uploaded(file), _answers(columns)), request.auth
    if not (chosen := [read for read in found if name in ("", read.rubric.name)]):
        raise Invalid(f"The file has no such rubric, only {listed(quoted(read.rubric.name) for read in found)}.")
    contents = [read.if_sure('Say which with `columns`, as in {"Score": "weight"}.').rubric for read in chosen]
    made = rubrics.create_rubrics(workspace=member.workspace, author=member.user, contents=contents)
    first, *others = (rubric_out(rubric.current) for rubric in made)
    return Status(201, ImportedOut(**dict(first), others=others, remarks=[r for read in chosen for r in read.remarks]))


@router.post("/rubrics/suggestions", response={201: RunOut})
def suggest_criteria(request: Request, body: Suggesting) -> Status[RunOut]:
    """For a task, from a liked text, or in place of a vague criterion. The run's `outcome` will have `criteria`."""
    return Status(201, run_out(Report(authoring.start_suggesting(request.auth, **dict(body)))))


@router.post("/rubrics/tryouts", response={201: RunOut})
def try_rubric(request: Request, body: Trying) -> Status[RunOut]:
    """The run's `outcome` will have `critiques`, one for each text."""
    samples = [Sample(label=f"Text {number}", text=text) for number, text in enumerate(body.texts, 1)]
    return Status(
        201,
        run_out(Report(authoring.start_tryout(request.auth, rubric=unsaved_rubric_in(body.rubric), samples=samples))),
    )


@router.get("/rubrics/{id}", response=RubricOut)
def get_rubric(request: Request, id: str) -> RubricOut:
    return rubric_out(_rubric(request, id).current)


@router.put("/rubrics/{id}", response=RubricOut)
def edit_rubric(request: Request, id: str, body: Body[dict[str, Any]]) -> RubricOut:
    """Makes a new edition. Send a criterion's `key` to keep it through a renaming, and `archived` to change that."""
    rubric, (content, includes) = _rubric(request, id), _content(request, body)
    if not isinstance(archived := body.get("archived", rubric.archived), bool):
        raise Invalid("`archived` is true or false.", code="invalid_rubric")
    rubrics.edit_rubric(rubric, author=request.auth.user, content=content, includes=includes)
    rubrics.archive_rubric(rubric, author=request.auth.user, archived=archived)
    return get_rubric(request, id)


@router.get("/rubrics/{id}/editions", response=Page[EditionOut])
def list_editions(request: Request, id: str, window: Query[Window]) -> Page[EditionOut]:
    """The newest first, each with what it changed."""
    shown = window.of(_rubric(request, id).editions.select_related("author").order_by("-number"), lambda row: row)
    items = [
        EditionOut(
            **dict(rubric_out(e)),
            author=e.author.username if e.author else None,
            created_at=e.created_at,
            changes=changes,
        )
        for e, changes in history_of(shown.items)
    ]
    return Page(items=items, count=shown.count)


@router.post("/rubrics/{id}/editions/{number}/restore", response=RubricOut)
def restore_edition(request: Request, id: str, number: int) -> RubricOut:
    return rubric_out(rubrics.restore_edition(_rubric(request, id), author=request.auth.user, number=number).current)


@router.get("/rubrics/{id}/file", openapi_extra=answers_with(*RUBRIC_TYPES.values()))
def get_rubric_file(request: Request, id: str, format: Ending = "yaml") -> HttpResponse:
    return rubric_file(_rubric(request, id), format).response()


@router.get("/rubrics/{id}/trust", response=Page[TrustOut])
def list_trust(request: Request, id: str) -> Page[TrustOut]:
    """For each model that has judged under it: how often people agreed."""
    rubric, items = _rubric(request, id), []
    for standing in (standing_of(rubric, model) for model in models_used(rubric)):
        criteria = [
            {**vars(t), "key": t.criterion.key, "criterion": t.criterion.name, "mark": t.mark}
            for t in standing.criteria
        ]
        items.append(TrustOut.model_validate({**vars(standing), "criteria": criteria}))
    return Page(items=items, count=len(items))
