from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.engine.refusals import Refusal
from revisions.models import Document, Preference
from revisions.queries.lookup import one
from revisions.services.preferences import add_preference, change_preference, delete_preference
from revisions.views.access import Request, document_for, page


def _list(request: Request, refusal: Refusal | None = None, editing: UUID | None = None) -> HttpResponse:
    context = {"preferences": request.member.workspace.preferences.all(), "refusal": refusal, "editing": editing}
    return render(request, "preferences/list.html", context, status=refusal.status if refusal else 200)


@page("GET", "POST")
def preferences(request: Request) -> HttpResponse:
    if request.method == "GET":
        return _list(request)
    try:
        add_preference(workspace=request.member.workspace, author=request.user, text=request.POST.get("text", ""))
    except Refusal as refusal:
        return _list(request, refusal)
    return redirect("preferences")


@page("POST", of=Preference)
def change(request: Request, id: UUID) -> HttpResponse:
    preference, action = one(request.member.workspace.preferences.all(), id), request.POST.get("action")
    try:
        if action == "delete":
            delete_preference(preference, author=request.user)
        elif action in ("on", "off"):
            change_preference(preference, author=request.user, enabled=action == "on")
        else:
            change_preference(preference, author=request.user, text=request.POST.get("text", ""))
    except Refusal as refusal:
        return _list(request, refusal, editing=id)
    return redirect("preferences")


@page("POST", of=Document)
def keep_reason(request: Request, id: UUID, decision: UUID) -> HttpResponse:
    document = document_for(request, id)
    add_preference(
        workspace=document.workspace, author=request.user, text=one(document.decisions.all(), decision).reason
    )
    messages.success(request, "Kept as a preference. Every later draft and revision is given it.")
    return redirect(document)
