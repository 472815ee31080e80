from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.formats.imported import uploaded
from revisions.forms.base import number_in, refusals_on
from revisions.forms.sources import SourceForm
from revisions.models import Document, Source
from revisions.queries.connections import choices
from revisions.queries.lookup import one
from revisions.queries.sources import settled, sources_of
from revisions.services import sources as services
from revisions.views.access import Request, document_for, page


@page("GET", "POST", of=Document)
def sources(request: Request, id: UUID) -> HttpResponse:
    document, form = document_for(request, id), SourceForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            given, author = form.cleaned_data, request.user
            if given["file"]:
                name, data = uploaded(given["file"])
                services.add_file(document, author=author, name=name, data=data, title=given["title"])
            elif given["url"]:
                services.add_url(document, author=author, url=given["url"], title=given["title"])
            else:
                services.add_text(document, author=author, text=given["text"], title=given["title"])
            return redirect("sources", id)
    rows = list(map(settled, sources_of(document)))
    context = {
        "document": document,
        "form": form,
        "sources": rows,
        "may_start": bool(document.next_run and choices()),
        "reading": any(row.status == Source.State.PENDING for row in rows),
        "running": document.manager.next_action in ("wait", "answer"),
        "can_edit": request.member.can_edit and document.place != Document.Place.BIN,
    }
    template = "sources/_list.html" if request.htmx.target == "sources" else "sources/list.html"
    return render(request, template, context, status=422 if form.errors else 200)


@page("GET", "POST", of=Document)
def source(request: Request, id: UUID, source: UUID) -> HttpResponse:
    """As it was read, with a quotation marked."""
    document = document_for(request, id)
    row = one(document.sources.all(), source)
    if request.method == "POST":
        services.withdraw_source(row, author=request.user)
        return redirect("sources", id)
    start = number_in(request.GET, "start") or 0
    end = start + (number_in(request.GET, "length") or 0)
    parts = {"before": row.text[:start], "quote": row.text[start:end], "after": row.text[end:]}
    return render(request, "sources/source.html", {"document": document, "source": row, **parts})
