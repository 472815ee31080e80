"""The document page, and what a person does on it."""

from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from revisions.engine.phrasing import sentence
from revisions.engine.refusals import Conflict, Invalid, Refusal
from revisions.forms.base import first_error
from revisions.forms.review import DecisionForm, HandEditForm
from revisions.forms.runs import RunForm
from revisions.models import Document
from revisions.queries.connections import choices
from revisions.queries.documents import version_of
from revisions.queries.lookup import one
from revisions.queries.runs import latest_run, latest_run_in_step
from revisions.services import notes, review, runs
from revisions.services.preferences import add_preference
from revisions.views.access import Request, document_for, page
from revisions.views.desk import Desk
from revisions.views.progress import Progress

F = TypeVar("F", bound=BaseForm)


def _desk(request: Request, id: UUID, refusal: Refusal | None = None, form: BaseForm | None = None) -> HttpResponse:
    document, asked = document_for(request, id), request.GET.get("v", "")
    run = latest_run_in_step(document)
    number = int(asked) if asked.isdecimal() and len(asked) < 10 else None
    view = "edit" if isinstance(form, HandEditForm) else request.GET.get("view", "")
    desk = Desk(document, run, number, view, editable=request.member.can_edit, whole_log="log" in request.GET)
    context = {
        "document": document,
        "desk": desk,
        "progress": Progress(run, document) if run else None,
        "running": run if run and run.unfinished else None,
        "has_model": bool(choices()),
        "refusal": refusal,
        "cause": document.activity.exclude(author=request.user).filter(stamp=document.updated_at).first()
        if refusal
        else None,
        "run_form": form if isinstance(form, RunForm) else RunForm(),
        "typed": request.POST,
    }
    template = "review/_desk.html" if request.htmx.target == "desk" else "review/document.html"
    return render(request, template, context, status=refusal.status if refusal else 200)


def _submit(request: Request, id: UUID, form: F, act: Callable[[Document, F], object]) -> HttpResponse:
    """Acts on a form. A refusal shows the document as it now stands, with what was typed."""
    document = document_for(request, id)
    if request.method == "GET":  # A refusal leaves its address in the browser.
        return redirect(document)
    try:
        if not form.is_valid():
            raise Invalid(first_error(form))
        document.manager.position.expect(form.cleaned_data["expected_state"])
        act(document, form)
    except Refusal as refusal:
        return _desk(request, id, refusal, form)
    return redirect(document)


def _warn_of_a_run(request: Request, document: Document) -> None:
    run = latest_run(document)
    if run and run.unfinished and request.POST.get("cancels") != str(run.pk):
        raise Conflict(
            "A run has started since you loaded the page, and this would cancel it. Do it again to go ahead."
        )


@page("GET", of=Document)
def document(request: Request, id: UUID) -> HttpResponse:
    return _desk(request, id)


@page("GET", "POST", of=Document)
def decide(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: DecisionForm) -> None:
        keep = form.cleaned_data.pop("keep")
        _warn_of_a_run(request, document)
        decision = review.decide(document, author=request.user, **form.cleaned_data)
        messages.success(request, f"{sentence(decision.deed)} Every version is kept.")
        if keep and decision.reason:
            add_preference(workspace=document.workspace, author=request.user, text=decision.reason)

    return _submit(request, id, DecisionForm(request.POST), act)


@page("GET", "POST", of=Document)
def write(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: HandEditForm) -> None:
        _warn_of_a_run(request, document)
        review.write_version(document, author=request.user, **form.cleaned_data)

    return _submit(request, id, HandEditForm(request.POST), act)


@page("GET", "POST", of=Document)
def start_run(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: RunForm) -> None:
        runs.start_run(document, author=request.user, options=form.options)

    return _submit(request, id, RunForm(request.POST), act)


@page("POST", of=Document)
def withdraw_note(request: Request, id: UUID, note: UUID) -> HttpResponse:
    document = document_for(request, id)
    notes.withdraw_note(one(document.notes.all(), note), author=request.user)
    return redirect(document)


@page("GET", of=Document)
def download(request: Request, id: UUID, number: int) -> HttpResponse:
    document = document_for(request, id)
    name = f"{slugify(document.title, allow_unicode=True)[:60] or 'document'}-v{number}.md"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(version_of(document, number).text, "text/markdown; charset=utf-8", headers=headers)
