from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.engine.refusals import Refusal
from revisions.models import Run
from revisions.queries.judges import answers_in
from revisions.queries.lookup import one
from revisions.services.runs import cancel_run, resume_run
from revisions.views.access import Request, page
from revisions.views.progress import Progress


def _run(request: Request, id: UUID) -> Run:
    return one(request.member.workspace.runs.defer("inputs"), id)


@page("GET", of=Run)
def run(request: Request, id: UUID) -> HttpResponse:
    """Every call of a run; or, for the document page, its progress alone."""
    run = one(request.member.workspace.runs.select_related("document__manager").defer("inputs"), id)
    context: dict[str, Any] = {"progress": Progress(run, run.document), "document": run.document}
    if request.htmx.target == "progress":
        return render(request, "runs/_progress.html", context)
    context["calls"] = run.calls.defer("messages", "reply", "reasoning")
    context["others"] = run.document.runs.only("id", "document") if run.document else []
    context["answers"] = [] if run.document else answers_in(run)
    return render(request, "runs/run.html", context)


@page("GET", of=Run)
def call(request: Request, id: UUID, call: UUID) -> HttpResponse:
    return render(request, "runs/_call.html", {"call": one(_run(request, id).calls.all(), call)})


@page("POST", of=Run)
def cancel(request: Request, id: UUID) -> HttpResponse:
    cancel_run(run := _run(request, id), author=request.user)
    return redirect(run.document or "documents")


@page("POST", of=Run)
def resume(request: Request, id: UUID) -> HttpResponse:
    run = _run(request, id)
    try:
        resume_run(run, author=request.user)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(run.document or "documents")
