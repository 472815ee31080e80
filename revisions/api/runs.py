from datetime import datetime

from ninja import Body, Query, Router, Status

from revisions.api.access import Request, document_for
from revisions.api.paging import Page, Window
from revisions.api.schemas import Out, RunOut, run_out
from revisions.engine.ports import Message
from revisions.models import Run
from revisions.queries.lookup import one
from revisions.queries.runs import Report, as_read_by, report_on, runs_of
from revisions.services import runs

router = Router(tags=["runs"])
DEFAULT_OPTIONS = runs.RunOptions()


class CallOut(Out):
    path: str
    role: str
    model: str
    messages: list[Message]
    reply: str
    error: str
    input_tokens: int
    output_tokens: int
    seconds: float
    created_at: datetime


def _run(request: Request, id: str) -> Run:
    return one(runs_of(request.auth).defer("inputs"), id)


@router.post("/documents/{id}/runs", response={201: RunOut})
def start_run(request: Request, id: str, body: Body[runs.RunOptions] = DEFAULT_OPTIONS) -> Status[RunOut]:
    run = runs.start_run(document_for(request, id), author=request.auth.user, options=body)
    return Status(201, run_out(Report(run)))


@router.get("/runs/{id}", response=RunOut)
def get_run(request: Request, id: str) -> RunOut:
    return run_out(report_on(_run(request, id)))


@router.post("/runs/{id}/cancel", response=RunOut)
def cancel_run(request: Request, id: str) -> RunOut:
    runs.cancel_run(_run(request, id), author=request.auth.user)
    return get_run(request, id)


@router.post("/runs/{id}/resume", response=RunOut)
def resume_run(request: Request, id: str) -> RunOut:
    runs.resume_run(_run(request, id), author=request.auth.user)
    return get_run(request, id)


@router.get("/runs/{id}/calls", response=Page[CallOut])
def list_calls(request: Request, id: str, window: Query[Window]) -> Page[CallOut]:
    return window.of(
        _run(request, id).calls.all(), lambda call: CallOut.model_validate(as_read_by(request.auth.user, call))
    )
