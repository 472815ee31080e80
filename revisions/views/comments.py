"""Comments, and others' pending changes, on the document page."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse

from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.base.refusals import Forbidden
from revisions.forms.review import CommentForm, PendingForm, ThreadForm
from revisions.models import Document
from revisions.queries.connections import choices
from revisions.queries.lookup import one
from revisions.services import comments, runs
from revisions.services.jobs import RunOptions
from revisions.services.pending import decide_pending
from revisions.views.access import Request, page
from revisions.views.review import submit, warn_of_a_run


def warn_of_unknown_names(request: Request, document: Document, text: str) -> None:
    if unknown := [name for name, person in comments.mentions_in(document, text).items() if not person]:
        members = document.workspace.memberships.filter(user__is_active=True).select_related("user")
        known = listed(f"@{one.user.username}" for one in members)
        nobody = listed((quoted(name.rstrip(".")) for name in unknown), last="or")
        messages.warning(request, f"Nobody here is called {nobody}, so they weren't told. You can mention {known}.")


@page("GET", "POST", of=Document, writes="reviewer")
def add(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: CommentForm) -> None:
        given = {name: form.cleaned_data[name] for name in ("version", "text", "reply_to")}
        selection = form.selection if form.has_selection else None
        comments.add_comment(document, author=request.user, selection=selection, **given)
        warn_of_unknown_names(request, document, given["text"])

    return submit(request, id, CommentForm(request.POST), act, stay=True)


@page("GET", "POST", of=Document, writes="reviewer")
def act_on_thread(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: ThreadForm) -> None:
        comment, action = one(document.comments.all(), form.cleaned_data["comment"]), form.cleaned_data["action"]
        if action != "revise":
            comments.resolve(comment, author=request.user, resolved=action == "resolve")
            return
        if not request.member.can_edit:
            raise Forbidden(request.member.limits)
        with transaction.atomic():
            comments.make_note(comment, author=request.user)
            if choices():
                runs.start_run(document, author=request.user, options=RunOptions())
            else:
                messages.success(request, "It is now a note too, which the next run acts on.")

    return submit(request, id, ThreadForm(request.POST), act, stay=request.POST.get("action") != "revise")


@page("GET", "POST", of=Document)
def decide(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: PendingForm) -> None:
        if form.cleaned_data["action"] == "reject":
            warn_of_a_run(request, document)
        decide_pending(document, author=request.user, **form.cleaned_data)

    return submit(request, id, PendingForm(request.POST), act, stay=request.POST.get("action") == "accept")
