from ninja import Query, Router, Status

from revisions.api.access import Request, document_for
from revisions.api.paging import Page, Window
from revisions.api.review import get_version
from revisions.api.schemas import In, RunOut, VersionOut, run_out
from revisions.queries.labs import lab_runs
from revisions.queries.lookup import one
from revisions.queries.reports import Report, report_on
from revisions.services import labs

router = Router(tags=["prompt lab"], by_alias=True)


class NewLab(In):
    wordings: dict[str, str]


class Adoption(In):
    run_id: str
    aim: str
    expected_state: int | None = None


@router.post("/documents/{id}/wordings", response={201: RunOut})
def reword_task(request: Request, id: str) -> Status[RunOut]:
    """The run's `outcome` will have `tasks`: five aims, each with its wording."""
    return Status(201, run_out(Report(labs.start_rewording(document_for(request, id), author=request.auth.user))))


@router.get("/documents/{id}/labs", response=Page[RunOut])
def list_labs(request: Request, id: str, window: Query[Window]) -> Page[RunOut]:
    return window.of(lab_runs(document_for(request, id)).defer("inputs"), lambda run: run_out(report_on(run)))


@router.post("/documents/{id}/labs", response={201: RunOut})
def start_lab(request: Request, id: str, body: NewLab) -> Status[RunOut]:
    """`wordings` are tasks by their aims. The run's `outcome` will have `entries`, `matches` and the `best` aims."""
    run = labs.start_lab(document_for(request, id), author=request.auth.user, wordings=body.wordings)
    return Status(201, run_out(Report(run)))


@router.post("/documents/{id}/adoptions", response={201: VersionOut})
def adopt_wording(request: Request, id: str, body: Adoption) -> Status[VersionOut]:
    document = document_for(request, id)
    run = one(lab_runs(document), body.run_id)
    version = labs.adopt(document, author=request.auth.user, run=run, aim=body.aim, expected_state=body.expected_state)
    return Status(201, get_version(request, id, version.number))
