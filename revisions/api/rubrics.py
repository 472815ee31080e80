from typing import Any

from ninja import Body, Query, Router, Status

from revisions.api.access import Request
from revisions.api.paging import Page, Window
from revisions.api.schemas import RubricOut, rubric_in, rubric_out
from revisions.queries.lookup import one
from revisions.queries.rubrics import saved_rubrics
from revisions.services import rubrics

router = Router(tags=["rubrics"], by_alias=True)


@router.get("/rubrics", response=Page[RubricOut])
def list_rubrics(request: Request, window: Query[Window], archived: bool = False) -> Page[RubricOut]:
    rows = saved_rubrics(request.auth.workspace).filter(archived=archived).select_related("edition__rubric")
    return window.of(rows, lambda rubric: rubric_out(rubric.current))


@router.post("/rubrics", response={201: RubricOut})
def create_rubric(request: Request, body: Body[dict[str, Any]]) -> Status[RubricOut]:
    """The body is a rubric as in a rubric file."""
    member = request.auth
    rubric = rubrics.create_rubric(workspace=member.workspace, author=member.user, content=rubric_in(body))
    return Status(201, rubric_out(rubric.current))


@router.get("/rubrics/{id}", response=RubricOut)
def get_rubric(request: Request, id: str) -> RubricOut:
    return rubric_out(one(saved_rubrics(request.auth.workspace), id).current)


@router.put("/rubrics/{id}", response=RubricOut)
def edit_rubric(request: Request, id: str, body: Body[dict[str, Any]]) -> RubricOut:
    """Makes a new edition. Send a criterion's `key` to keep it through a renaming."""
    rubric = one(saved_rubrics(request.auth.workspace), id)
    return rubric_out(rubrics.edit_rubric(rubric, author=request.auth.user, content=rubric_in(body)).current)
