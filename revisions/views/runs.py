from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from revisions.engine.refusals import Refusal
from revisions.models import Run
from revisions.queries.judges import answers_in
from revisions.queries.labs import FLOWS as LAB_FLOWS
from revisions.queries.lookup import one
from revisions.queries.runs import as_read_by, runs_of
from revisions.services.runs import cancel_run, resume_run
from revisions.views.access import Request, page
from revisions.views.progress import Progress

PURPOSES = {
    "try_judge": "A test of the judge",
    "suggest": "Suggesting criteria",
    "try_rubric": "Trying a rubric",
    "propose": "Looking through edits for preferences",
}


def _home(run: Run) -> str:
    """The page on which it was started."""
    if run.flow in LAB_FLOWS:
        return reverse("lab", args=[run.document_id])
    return (
        run.document.get_absolute_url()
        if run.document
        else reverse("preferences" if run.flow == "propose" else "documents")
    )


def _run(request: Request, id: UUID) -> Run:
    return one(runs_of(request.member).defer("inputs"), id)


@page("GET", of=Run)
def run(request: Request, id: UUID) -> HttpResponse:
    """Every call of a run; or, for the document page, its progress alone."""
    run = one(runs_of(request.member).select_related("document__manager").defer("inputs"), id)
    context: dict[str, Any] = {"progress": Progress(run, run.document), "document": run.document}
    if request.htmx.target == "progress":
        return render(request, "runs/_progress.html", context)
    context["calls"] = run.calls.defer("messages", "reply", "reasoning")
    context["others"] = run.document.runs.only("id", "document", "flow") if run.document else []
    context["answers"] = answers_in(run) if run.flow == "try_judge" else []
    context["purpose"] = PURPOSES.get(run.flow, "A run")
    return render(request, "runs/run.html", context)


@page("GET", of=Run)
def call(request: Request, id: UUID, call: UUID) -> HttpResponse:
    return render(
        request, "runs/_call.html", {"call": as_read_by(request.user, one(_run(request, id).calls.all(), call))}
    )


@page("POST", of=Run)
def cancel(request: Request, id: UUID) -> HttpResponse:
    cancel_run(run := _run(request, id), author=request.user)
    return HttpResponse(status=204) if request.htmx else redirect(_home(run))


@page("POST", of=Run)
def resume(request: Request, id: UUID) -> HttpResponse:
    run = _run(request, id)
    try:
        resume_run(run, author=request.user)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(_home(run))
