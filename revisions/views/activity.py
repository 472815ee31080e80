from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from revisions.models import Activity
from revisions.views.access import Request, page


@page("GET")
def activity(request: Request) -> HttpResponse:
    rows = request.member.workspace.activity.prefetch_related("author", "document")
    if (kind := request.GET.get("kind")) in Activity.Kind.values:
        rows = rows.filter(kind=kind)
    page = Paginator(rows, 50).get_page(request.GET.get("page"))
    return render(request, "activity/list.html", {"page": page, "kind": kind, "kinds": Activity.Kind.choices})
