from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import ValidationError

from revisions.api.access import Request, document_for
from revisions.api.paging import Page, Window
from revisions.api.schemas import In, Out
from revisions.engine.base.refusals import Invalid, problems
from revisions.engine.evidence.claims import Move
from revisions.engine.evidence.claims import Status as Verdict
from revisions.formats.imported import uploaded
from revisions.models import Claim, Source
from revisions.queries.lookup import one
from revisions.queries.sources import settled, sources_of
from revisions.services import sources

router = Router(tags=["sources"])


class NewSource(In):
    text: str | None = None
    url: str | None = None
    title: str = ""


class SourceOut(Out):
    id: UUID
    title: str
    url: str
    status: Source.State
    reason: str
    created_at: datetime


class WholeSourceOut(SourceOut):
    text: str


class ClaimOut(Out):
    version: int
    sentence: str
    status: Verdict
    why: str
    source_id: UUID | None
    quote: str
    start: int
    moves: list[Move]


# ninja takes JSON or a form on a route, and the contract has both here.
_FORM = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}, "title": {"type": "string"}}}
_EITHER = {"application/json": {"schema": NewSource.model_json_schema()}, "multipart/form-data": {"schema": _FORM}}


@router.post("/documents/{id}/sources", response={201: SourceOut}, openapi_extra={"requestBody": {"content": _EITHER}})
def add_source(request: Request, id: str) -> Status[Source]:
    """A `url` is read in the background. A page or a file that can't be used is `rejected`, with the `reason`."""
    document, author, file = document_for(request, id), request.auth.user, request.FILES.get("file")
    try:
        is_json = request.content_type == "application/json"
        body = NewSource.model_validate_json(request.body) if is_json else NewSource.model_validate(request.POST.dict())
    except ValidationError as error:
        location, message = problems(error)[0]
        raise Invalid(f"{'.'.join(map(str, location)) or 'The body'}: {message}.") from None
    if sum(given is not None for given in (body.text, body.url, file)) != 1:
        raise Invalid("Give one of `text`, `url` and a multipart `file`.")
    if file:
        name, data = uploaded(file)
        return Status(201, sources.add_file(document, author=author, name=name, data=data, title=body.title))
    if body.url is not None:
        return Status(201, sources.add_url(document, author=author, url=body.url, title=body.title))
    return Status(201, sources.add_text(document, author=author, text=body.text or "", title=body.title))


@router.get("/documents/{id}/sources", response=Page[SourceOut])
def list_sources(request: Request, id: str, window: Query[Window]) -> Page[SourceOut]:
    return window.of(sources_of(document_for(request, id)), lambda row: SourceOut.model_validate(settled(row)))


@router.get("/documents/{id}/sources/{source}", response=WholeSourceOut)
def get_source(request: Request, id: str, source: str) -> Source:
    return settled(one(document_for(request, id).sources.all(), source))


@router.delete("/documents/{id}/sources/{source}", response={204: None})
def remove_source(request: Request, id: str, source: str) -> Status[None]:
    sources.withdraw_source(one(sources_of(document_for(request, id)), source), author=request.auth.user)
    return Status(204, None)


@router.get("/documents/{id}/claims", response=Page[ClaimOut])
def list_claims(request: Request, id: str, window: Query[Window]) -> Page[ClaimOut]:
    """Every verdict, the oldest first."""
    rows = Claim.objects.filter(document=document_for(request, id))
    return window.of(rows, ClaimOut.model_validate)
