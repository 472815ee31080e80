"""The document page, and what a person does on it."""

from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.engine.base.phrasing import sentence
from revisions.engine.base.refusals import Conflict, Invalid, Refusal
from revisions.forms.base import first_error
from revisions.forms.review import DecisionForm, HandEditForm, NameForm, PicksForm
from revisions.forms.runs import RunForm
from revisions.models import Document
from revisions.queries.connections import choices
from revisions.queries.documents import refuse_if_binned
from revisions.queries.lookup import one
from revisions.queries.preferences import proposals_of
from revisions.queries.runs import latest_run, latest_run_in_step
from revisions.services import notes, review, runs, versions
from revisions.services.inbox import may_delete
from revisions.services.preferences import add_preference
from revisions.views.access import Request, document_for, page
from revisions.views.desk import Desk
from revisions.views.progress import Progress

F = TypeVar("F", bound=BaseForm)


def _desk(request: Request, id: UUID, refusal: Refusal | None = None, form: BaseForm | None = None) -> HttpResponse:
    document = document_for(request, id, even_in_the_bin=True)
    run, can_edit = latest_run_in_step(document), request.member.can_edit and document.place != Document.Place.BIN
    view = "edit" if isinstance(form, HandEditForm) else ""
    desk = Desk(document, run, request.GET, editable=can_edit or bool(view), view=view)
    context = {
        "document": document,
        "desk": desk,
        "can_edit": can_edit,
        "may_delete": may_delete(request.member, document),
        "saved": "" if request.htmx else request.session.pop("saved", ""),
        "progress": Progress(run, document) if run else None,
        "running": run if run and run.unfinished else None,
        "has_model": bool(choices()),
        "refusal": refusal,
        "cause": document.activity.exclude(author=request.user).filter(stamp=document.updated_at).first()
        if refusal
        else None,
        "run_form": form if isinstance(form, RunForm) else RunForm(initial=document.next_run),
        "typed": request.POST,
        "sources": document.sources.filter(withdrawn=False, status="ready").count(),
        "publication": document.publications.exclude(status="withdrawn").select_related("destination").first(),
        "proposals": proposals_of(request.member).count,
        "own_preferences": desk.version.uses.filter(preference__person=request.user) if desk.version else (),
    }
    template = "review/_desk.html" if request.htmx.target == "desk" else "review/document.html"
    return render(request, template, context, status=refusal.status if refusal else 200)


def submit(
    request: Request, id: UUID, form: F, act: Callable[[Document, F], object], *, stay: bool = False
) -> HttpResponse:
    """Acts on a form. A refusal shows the document as it now stands, with what was typed."""
    document = document_for(request, id, even_in_the_bin=True)
    if request.method == "GET":  # A refusal leaves its address in the browser.
        return redirect(document)
    try:
        refuse_if_binned(document)
        if not form.is_valid():
            raise Invalid(first_error(form))
        if form.cleaned_data.get("last_seen") is None:  # With that, a colleague's version is merged instead.
            document.manager.position.expect(form.cleaned_data.get("expected_state"))
        act(document, form)
    except Refusal as refusal:
        return _desk(request, id, refusal, form)
    return back(request, document) if stay else redirect(document)


def back(request: Request, document: Document) -> HttpResponse:
    """To the version and the view that the form was on."""
    return redirect(f"{document.get_absolute_url()}?{request.GET.urlencode()}".removesuffix("?"))


def warn_of_a_run(request: Request, document: Document) -> None:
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
        warn_of_a_run(request, document)
        decision = review.decide(document, author=request.user, **form.cleaned_data)
        messages.success(request, f"{sentence(decision.deed)} Every version is kept.")
        if keep and decision.reason:
            add_preference(workspace=document.workspace, author=request.user, text=decision.reason)

    return submit(request, id, DecisionForm(request.POST), act)


@page("GET", "POST", of=Document)
def write(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: HandEditForm) -> None:
        warn_of_a_run(request, document)
        version = versions.write_version(document, author=request.user, **form.cleaned_data)
        request.session["saved"] = f"{document.pk}:{form.cleaned_data['parent'] or ''}"
        if version.clashes or version.text != form.cleaned_data["text"]:
            messages.warning(
                request, f"A colleague saved meanwhile, and both texts are kept. {sentence(version.summary)}"
            )

    return submit(request, id, HandEditForm(request.POST), act)


@page("GET", "POST", of=Document)
def pick(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: PicksForm) -> None:
        warn_of_a_run(request, document)
        version = versions.pick_changes(document, author=request.user, **form.cleaned_data)
        messages.success(request, f"v{version.number} has {version.summary}. It is the candidate.")

    return submit(request, id, PicksForm(request.POST), act)


@page("GET", "POST", of=Document)
def name_version(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: NameForm) -> None:
        versions.name_version(document, author=request.user, **form.cleaned_data)

    return submit(request, id, NameForm(request.POST), act, stay=True)


@page("GET", "POST", of=Document)
def start_run(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: RunForm) -> None:
        old, leave = form.cleaned_data["old"], form.cleaned_data["leave"]
        if old and leave:
            versions.start_run_after_picking(document, author=request.user, options=form.options, old=old, leave=leave)
        else:
            runs.start_run(document, author=request.user, options=form.options)

    return submit(request, id, RunForm(request.POST), act)


@page("POST", of=Document)
def withdraw_note(request: Request, id: UUID, note: UUID) -> HttpResponse:
    document = document_for(request, id)
    notes.withdraw_note(one(document.notes.all(), note), author=request.user)
    return back(request, document)
