"""Texts and records, in and out."""

from typing import get_args
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from revisions.engine.base.phrasing import counted, sentence
from revisions.engine.base.refusals import Conflict, Invalid, NotFound, Refusal
from revisions.formats.imported import uploaded
from revisions.formats.record import MAX_BYTES as MAX_RECORD_BYTES
from revisions.formats.record import read_record
from revisions.formats.text_file import read_file
from revisions.forms.base import first_error, number_in, refusals_on
from revisions.forms.files import FileForm, ReturnForm
from revisions.models import Document
from revisions.queries.documents import version_of
from revisions.queries.exports import Ending, record_file, version_file
from revisions.queries.history import picked_text
from revisions.services import records, versions
from revisions.views.access import Request, document_for, page
from revisions.views.review import submit, warn_of_a_run


@page("GET", of=Document)
def download(request: Request, id: UUID, number: int, ending: Ending) -> HttpResponse:
    if ending not in get_args(Ending):
        raise NotFound("A version can be had as .md, .html or .docx.")
    document, since = document_for(request, id), number_in(request.GET, "since")
    if (old := number_in(request.GET, "old")) and ending == "md":  # For Copy, with the picks that aren't saved yet.
        left = [int(one) for one in request.GET.get("leave", "").split() if one.isdecimal() and len(one) < 10]
        text = picked_text(version_of(document, old), version_of(document, number), left)
        return HttpResponse(text, "text/markdown; charset=utf-8")
    return version_file(document, number, ending, since=since, by=request.user.username).response()


@page("GET", of=Document)
def download_record(request: Request, id: UUID) -> HttpResponse:
    return record_file(document_for(request, id)).response()


@page("POST")
def read(request: Request) -> JsonResponse:
    """For a text area that is given a file, or formatted text from the clipboard. Nothing is stored."""
    try:
        if not (form := FileForm(request.POST, request.FILES)).is_valid():
            raise Invalid(first_error(form))
        imported = read_file(*uploaded(form.cleaned_data["file"]))
    except Refusal as refusal:
        return JsonResponse({"detail": str(refusal)}, status=refusal.status)
    return JsonResponse({"text": imported.text, "losses": imported.all_losses})


@page("GET", "POST", of=Document)
def take_back(request: Request, id: UUID) -> HttpResponse:
    question: dict[str, object] = {}

    def act(document: Document, form: ReturnForm) -> None:
        warn_of_a_run(request, document)
        file, parent = form.imported(), form.cleaned_data["parent"]
        # The page always names the version being read, which isn't yet an answer about another document's file.
        named = parent if form.cleaned_data["read"] or not versions.is_an_export(file) else None
        try:
            version, parent, notes, merged_with = versions.take_back(
                document, author=request.user, file=file, parent=named
            )
        except Conflict as conflict:
            if conflict.code != "other_document":
                raise
            question.update(document=document, refusal=conflict, parent=parent, read=ReturnForm.sealed(file))
            return
        said = f"The file was made from v{parent}, and is now v{version.number}" if version else ""
        said += f", merged with what v{merged_with} has changed since" if merged_with else ""
        noted = f" Its comments are {counted(notes, 'notes')}. Withdraw any that a revision shouldn't act on."
        messages.success(request, sentence(said or f"the file's text is that of v{parent}") + noted * bool(notes))
        if file.losses:
            messages.warning(request, " ".join(file.losses))

    response = submit(request, id, ReturnForm(request.POST, request.FILES), act)
    return render(request, "review/other_file.html", question, status=409) if question else response


@page("GET", "POST", reads="editor")
def import_record(request: Request) -> HttpResponse:
    form = FileForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            record = read_record(*uploaded(form.cleaned_data["file"], MAX_RECORD_BYTES))
            return redirect(
                records.import_record(workspace=request.member.workspace, author=request.user, record=record)
            )
    return render(request, "documents/import.html", {"form": form}, status=422 if form.is_bound else 200)


@page("POST")
def add_example(request: Request) -> HttpResponse:
    return redirect(records.add_example(workspace=request.member.workspace, author=request.user))
