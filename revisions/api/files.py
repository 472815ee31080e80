from django.http import HttpResponse
from ninja import File, Form, Router, Status, UploadedFile

from revisions.api.access import Request, document_for
from revisions.api.documents import with_its_run
from revisions.api.openapi import answers_with
from revisions.api.review import get_version
from revisions.api.schemas import DocumentOut, Out, VersionOut
from revisions.formats.imported import Comment, uploaded
from revisions.formats.record import MAX_BYTES as MAX_RECORD_BYTES
from revisions.formats.record import Record, read_record, write_record
from revisions.formats.text_file import read_file
from revisions.queries.exports import WORD, Ending, record_of, version_file
from revisions.services import records, versions

router = Router(tags=["files"], by_alias=True)


class TextOut(Out):
    text: str
    losses: list[str]
    comments: list[Comment]


class ReturnOut(Out):
    version: VersionOut | None
    parent: int
    notes: int
    losses: list[str]


@router.post("/texts", response=TextOut)
def read_text(request: Request, file: File[UploadedFile]) -> TextOut:
    """A .txt, .md, .html or .docx file as Markdown, with what couldn't be carried. Nothing is stored."""
    return TextOut.model_validate(read_file(*uploaded(file)))


@router.get(
    "/documents/{id}/versions/{number}/file",
    openapi_extra=answers_with("text/markdown", "text/html", WORD),
)
def get_file(request: Request, id: str, number: int, format: Ending = "md", since: int | None = None) -> HttpResponse:
    """With `since`, a Word file with tracked changes, and the findings as comments."""
    return version_file(
        document_for(request, id), number, format, since=since, by=request.auth.user.username
    ).response()


@router.post("/documents/{id}/returns", response={201: ReturnOut})
def take_back(
    request: Request, id: str, file: File[UploadedFile], parent: Form[int | None] = None
) -> Status[ReturnOut]:
    """The file's text becomes the candidate, and its comments notes. Another document's file needs a `parent`."""
    document, read = document_for(request, id), read_file(*uploaded(file))
    returned = versions.take_back(document, author=request.auth.user, file=read, parent=parent)
    version = get_version(request, id, returned.version.number) if returned.version else None
    return Status(
        201, ReturnOut(version=version, parent=returned.parent, notes=returned.notes, losses=list(read.losses))
    )


@router.get("/documents/{id}/record", response=Record)
def get_record(request: Request, id: str) -> Record:
    write_record(record := record_of(document_for(request, id)))  # Which refuses one that couldn't be imported.
    return record


@router.post("/records", response={201: DocumentOut})
def import_record(request: Request, file: File[UploadedFile]) -> Status[DocumentOut]:
    member, record = request.auth, read_record(*uploaded(file, MAX_RECORD_BYTES))
    return Status(
        201, with_its_run(records.import_record(workspace=member.workspace, author=member.user, record=record))
    )


@router.post("/records/example", response={201: DocumentOut})
def add_example(request: Request) -> Status[DocumentOut]:
    return Status(201, with_its_run(records.add_example(workspace=request.auth.workspace, author=request.auth.user)))
