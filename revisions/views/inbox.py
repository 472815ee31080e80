"""The home page, the archive and the bin."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.engine.base.refusals import Invalid
from revisions.forms.base import number_in
from revisions.models import Document, Mention
from revisions.queries.approvals import changes_asked, open_requests
from revisions.queries.connections import choices
from revisions.queries.documents import documents_of
from revisions.queries.health import living_workers
from revisions.queries.inbox import Box, boxes_of, ids_in
from revisions.queries.publishing import publications_of, settled, stuck
from revisions.queries.search import matches_in
from revisions.services.inbox import delete_document, move_document
from revisions.views.access import Request, document_for, page

TITLES: dict[Box, str] = {
    "waiting": "Waiting for me",
    "others": "Waiting for others",
    "running": "Running",
    "done": "Done",
    "archive": "Archive",
    "bin": "Bin",
}
_INBOX: tuple[Box, ...] = "waiting", "running", "others", "done"
# How many documents each box shows in the inbox, and on a page of its own.
AT_A_GLANCE, ON_A_PAGE = 15, 50


@page("GET")
def documents(request: Request) -> HttpResponse:
    workspace, search = request.member.workspace, request.GET.get("q", "").strip()
    box = next((box for box in TITLES if box == request.GET.get("box")), None)
    boxes = {} if search else boxes_of(request.member)
    counts = {name: len(ids) for name, ids in boxes.items()}
    page: Page[Any] | None = None
    shown: dict[Box, list[UUID]] = {}
    # Counting every match of a common word would take longer the more documents there are.
    most_found = ((number_in(request.GET, "page") or 1) + 1) * ON_A_PAGE
    if search:
        matching = list(ids_in(request.member, box or "all", search)[: most_found + 1])
        page = Paginator(matching, ON_A_PAGE).get_page(request.GET.get("page"))
        shown[box or "all"] = list(page)
    elif box:
        page = Paginator(boxes.get(box, []), ON_A_PAGE).get_page(request.GET.get("page"))
        shown[box] = [UUID(id) for id in page]
    else:
        shown = {box: [UUID(id) for id in boxes[box][:AT_A_GLANCE]] for box in _INBOX if box in boxes}
    rows = documents_of(workspace).select_related(None).select_related("manager")
    found = rows.in_bulk([id for ids in shown.values() for id in ids])
    # The latest of each document's, unless an earlier one still needs a person.
    published = (
        publications_of(workspace)
        .filter(document__in=found)
        .annotate(is_stuck=Exists(stuck().filter(pk=OuterRef("pk"))))
    )
    latest = {row.document_id: settled(row) for row in published.order_by("is_stuck", "created_at")}
    matches = matches_in(list(found), search)
    context = {
        "sections": [
            {
                "box": name,
                "title": TITLES.get(name),
                "count": counts.get(name),
                "rows": [(found[i], latest.get(i), matches.get(i)) for i in ids if i in found],
            }
            for name, ids in shown.items()
        ],
        "asked": list(open_requests().filter(document__in=found).select_related("reviewer", "author")),
        "mentioned": set(
            Mention.objects.filter(person=request.user, seen=False).values_list("comment__document", flat=True)
        ),
        "changes_asked": set(changes_asked().filter(document__in=found).values_list("document", flat=True)),
        "box": box,
        "counts": counts,
        "search": search,
        "page": page,
        "most_found": most_found,
        "is_new": not search and not any(counts.values()),
        "has_model": bool(choices()),
        "has_no_worker": not living_workers(),
    }
    return render(request, "documents/list.html", context)


@page("POST", of=Document)
def move(request: Request, id: UUID) -> HttpResponse:
    document = document_for(request, id, even_in_the_bin=True)
    if (place := request.POST.get("place", "")) not in Document.Place:
        raise Invalid("A document can go to the inbox, the archive or the bin.")
    move_document(document, author=request.user, place=Document.Place(place))
    if place == Document.Place.INBOX:
        return redirect(document)
    messages.success(request, f"“{document.title}” is in the {place}, from where you can have it back.")
    return redirect("documents")


@page("POST", of=Document)
def delete(request: Request, id: UUID) -> HttpResponse:
    delete_document(document := document_for(request, id, even_in_the_bin=True), by=request.member)
    messages.success(request, f"“{document.title}” is deleted, with its prompts and replies.")
    return redirect("documents")
