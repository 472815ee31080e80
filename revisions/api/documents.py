from typing import Annotated, Any, Literal

from ninja import Query, Router, Status
from pydantic import Field

from revisions.api.access import Request, document_for
from revisions.api.paging import Page, Window
from revisions.api.schemas import DocumentOut, In, Out, document_out, unsaved_rubric_in
from revisions.engine.base.refusals import Invalid
from revisions.engine.rubrics.criteria_lines import read_lines
from revisions.engine.rubrics.jobs import CommonJob, common_job, common_jobs, suggested_lines
from revisions.models import Document
from revisions.queries.documents import documents_of
from revisions.queries.inbox import Box, ids_in
from revisions.queries.lookup import one
from revisions.queries.reports import report_on, reports_on
from revisions.queries.rubrics import saved_rubrics
from revisions.queries.runs import latest_run_in_step, latest_runs
from revisions.queries.search import matches_in
from revisions.services import comparing, documents, inbox
from revisions.services.jobs import RunOptions

router = Router(tags=["documents"], by_alias=True)


class RubricFields(In):
    criteria: list[str] | None = None
    rubric: dict[str, Any] | None = None
    rubric_id: str | None = None


class DocumentFields(RubricFields):
    title: str | None = None
    task: str | None = None
    material: str | None = None
    language: Annotated[str | None, Field(description="A code or an English name. Empty has it detected.")] = None


class NewComparison(RubricFields):
    old: str
    new: str
    task: str = ""
    title: str = ""


class DocumentChange(DocumentFields):
    place: Document.Place | None = None


class NewDocument(DocumentFields):
    task: str
    draft: str | None = None
    file_id: Annotated[str | None, Field(description="From `POST /files`, in place of `draft`.")] = None
    job: Annotated[str, Field(description="A key from `GET /jobs`, for its depth and its criteria.")] = ""
    start: bool = True
    run: RunOptions | None = None


class MatchOut(Out):
    source: Literal["task", "text"]
    version: Annotated[int | None, Field(description="The one that brought the line.")]
    line: str


class ListedDocumentOut(DocumentOut):
    match: Annotated[MatchOut | None, Field(description="Where `q` was found, unless only in the title.")]


class JobOut(CommonJob):
    key: str


def _criteria(request: Request, body: RubricFields) -> documents.Criteria | None:
    if sum(given is not None for given in (body.criteria, body.rubric, body.rubric_id)) > 1:
        raise Invalid("Give only one of `criteria`, `rubric` and `rubric_id`.")
    if body.rubric_id is not None:
        return one(saved_rubrics(request.auth.workspace), body.rubric_id)
    if body.rubric is not None:
        return unsaved_rubric_in(body.rubric)
    return None if body.criteria is None else read_lines(body.criteria)


@router.post("/documents", response={201: DocumentOut})
def create_document(request: Request, body: NewDocument) -> Status[DocumentOut]:
    """Without `criteria`, `rubric` or `rubric_id`, it gets those of its `job` and any limits that its task states."""
    job, options = common_job(body.job), body.run or RunOptions()
    criteria = _criteria(request, body) or read_lines(suggested_lines(body.task, body.job))
    if "depth" not in options.model_fields_set:
        options = options.model_copy(update={"depth": job.depth})
    if body.file_id is not None and body.draft:
        raise Invalid("Give only one of `draft` and `file_id`.")
    document = documents.create_document(
        file=None if body.file_id is None else one(request.auth.workspace.originals.all(), body.file_id),
        workspace=request.auth.workspace,
        author=request.auth.user,
        task=body.task,
        criteria=criteria,
        title=body.title or "",
        material=body.material or "",
        draft=body.draft or "",
        language=body.language or "",
        run=options if body.start else None,
    )
    return Status(201, with_its_run(document))


@router.get("/jobs", response=Page[JobOut])
def list_jobs(request: Request) -> Page[JobOut]:
    """Common jobs, as starting points for a new document."""
    jobs = [JobOut(key=key, **dict(job)) for key, job in common_jobs().items() if key]
    return Page(items=jobs, count=len(jobs))


@router.post("/comparisons", response={201: DocumentOut})
def compare_texts(request: Request, body: NewComparison) -> Status[DocumentOut]:
    """A document with `old` as v1 and `new` as v2, and a run that audits and judges v2 without revising it."""
    texts, member = body.model_dump(include={"old", "new", "task", "title"}), request.auth
    criteria = _criteria(request, body)
    document, _ = comparing.compare_texts(workspace=member.workspace, author=member.user, criteria=criteria, **texts)
    return Status(201, with_its_run(document))


@router.get("/documents", response=Page[ListedDocumentOut])
def list_documents(
    request: Request, window: Query[Window], box: Box | None = None, q: str = ""
) -> Page[ListedDocumentOut]:
    """By default the inbox; with `q`, the archive too. `q` searches titles, tasks and texts."""
    ids = window.of(ids_in(request.auth, box or ("all" if q else "inbox"), q), lambda id: id)
    # The runs are read first, so that one that is done never comes with the manager from before it was.
    runs = {report.run.document_id: report for report in reports_on(latest_runs(ids.items))}
    rows = documents_of(request.auth.workspace).filter(pk__in=ids.items)
    matches = {
        id: MatchOut.model_validate(match, from_attributes=True) for id, match in matches_in(ids.items, q).items()
    }
    items = [ListedDocumentOut(**dict(document_out(row, runs.get(row.pk))), match=matches.get(row.pk)) for row in rows]
    return Page(items=items, count=ids.count)


@router.get("/documents/{id}", response=DocumentOut)
def get_document(request: Request, id: str) -> DocumentOut:
    return with_its_run(document_for(request, id))


def with_its_run(document: Document) -> DocumentOut:
    run = latest_run_in_step(document)
    return document_out(document, report_on(run) if run else None)


@router.patch("/documents/{id}", response=DocumentOut)
def change_document(request: Request, id: str, body: DocumentChange) -> DocumentOut:
    texts = body.model_dump(include={"title", "task", "material", "language"})
    moves_only = body.model_fields_set == {"place"}
    document = document_for(request, id, even_in_the_bin=moves_only)
    if not moves_only:
        documents.change_document(document, author=request.auth.user, criteria=_criteria(request, body), **texts)
    if body.place:
        inbox.move_document(document, author=request.auth.user, place=body.place)
    return with_its_run(document_for(request, id, even_in_the_bin=True))


@router.delete("/documents/{id}", response={204: None})
def delete_document(request: Request, id: str) -> Status[None]:
    """For good, with its prompts and replies. It has to be in the bin."""
    inbox.delete_document(document_for(request, id, even_in_the_bin=True), by=request.auth)
    return Status(204, None)
