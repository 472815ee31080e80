from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.engine.base.refusals import Refusal
from revisions.forms.base import number_in, refusals_on
from revisions.forms.publishing import DestinationForm
from revisions.models import Destination, Document, Publication
from revisions.queries.lookup import one
from revisions.queries.publishing import destinations_of, publications_of, settled
from revisions.services import publishing
from revisions.views.access import Request, document_for, page
from revisions.views.progress import Progress


@page("GET", "POST", writes="owner")
def destinations(request: Request) -> HttpResponse:
    form, secret = DestinationForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            secret, form = publishing.add_destination(request.member, **form.cleaned_data)[1], DestinationForm()
    context = {"form": form, "secret": secret, "destinations": destinations_of(request.member.workspace)}
    return render(request, "publishing/destinations.html", context, status=422 if form.errors else 200)


@page("POST", of=Destination, writes="owner")
def remove_destination(request: Request, id: UUID) -> HttpResponse:
    publishing.remove_destination(one(destinations_of(request.member.workspace), id), by=request.member)
    return redirect("destinations")


@page("POST", of=Destination, writes="owner")
def enable_destination(request: Request, id: UUID) -> HttpResponse:
    publishing.switch_on(one(destinations_of(request.member.workspace), id), by=request.member)
    return redirect("destinations")


@page("GET", "POST", of=Document)
def publications(request: Request, id: UUID) -> HttpResponse:
    document, workspace = document_for(request, id), request.member.workspace
    if request.method == "POST":
        try:
            to, number = (
                one(destinations_of(workspace), request.POST.get("destination", "")),
                number_in(request.POST, "version"),
            )
            publishing.publish(document, author=request.user, version=number or 0, destination=to)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("publications", id)
    rows = [settled(row) for row in publications_of(workspace).filter(document=document)[:50]]
    context = {
        "document": document,
        "destinations": destinations_of(workspace),
        "publications": [(row, Progress(row.run, None) if row.run and row.run.unfinished else None) for row in rows],
        "can_edit": request.member.can_edit and document.place != Document.Place.BIN,
    }
    if request.htmx:
        return render(request, "publishing/_publications.html", {**context, "only": request.htmx.target})
    return render(request, "publishing/publications.html", context)


@page("POST", of=Publication)
def go_on(request: Request, id: UUID) -> HttpResponse:
    publication = one(publications_of(request.member.workspace), id)
    try:
        if "withdraw" in request.POST:
            publishing.withdraw(publication, author=request.user)
        elif "reason" in request.POST:
            publishing.release(
                publication, author=request.user, reason=request.POST["reason"], seen=number_in(request.POST, "seen")
            )
        else:
            publishing.retry(publication, author=request.user)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("publications", publication.document_id)
