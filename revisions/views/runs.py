import asyncio
import json
import time
from collections.abc import AsyncIterator
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import connection
from django.db.models import Count, Max
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from revisions.engine.refusals import Refusal
from revisions.models import Call, Run
from revisions.models.runs import UNFINISHED
from revisions.queries.lookup import one
from revisions.queries.runs import with_progress
from revisions.runtime.database import in_database
from revisions.services.runs import cancel_run, resume_run
from revisions.views.access import Request, page
from revisions.views.progress import Progress

POLL_SECONDS = 0.12
CLOCK_SECONDS = 2


def _run(request: Request, id: UUID) -> Run:
    return one(with_progress(request.member.workspace.runs.all()), id)


@page("GET")
def run(request: Request, id: UUID) -> HttpResponse:
    """Every call of a run; or, for the document page, its progress alone."""
    run = _run(request, id)
    context: dict[str, Any] = {"progress": Progress(run, run.document), "document": run.document}
    if request.htmx.target == "progress":
        return render(request, "runs/_progress.html", context)
    context["others"] = run.document.runs.defer("inputs") if run.document else []
    return render(request, "runs/run.html", context)


@page("GET")
def call(request: Request, id: UUID) -> HttpResponse:
    calls = Call.objects.filter(run__workspace=request.member.workspace)
    return render(request, "runs/_call.html", {"call": one(calls, id)})


@page("POST")
def cancel(request: Request, id: UUID) -> HttpResponse:
    cancel_run(run := _run(request, id))
    return redirect(run.document or "documents")


@page("POST")
def resume(request: Request, id: UUID) -> HttpResponse:
    run = _run(request, id)
    try:
        resume_run(run)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(run.document or "documents")


@page("GET")
def events(request: Request, id: UUID) -> StreamingHttpResponse:
    run = _run(request, id)
    connection.close()  # Otherwise each open page would hold one until its stream ends.
    return StreamingHttpResponse(_events(run.pk), content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def _events(id: UUID) -> AsyncIterator[str]:
    """Sends each of `text`, `progress` and `document` at first, and again whenever it changes."""
    sent: dict[str, object] = {}
    while row := await in_database(_look, id):
        now = {
            "text": row["scratch__text"] or "",
            "progress": [row["begun"], str(row["finished"]), time.monotonic() // CLOCK_SECONDS],
            "document": row["document__updated_at"].isoformat(),
        }
        for name, value in now.items():
            if sent.get(name) != value:
                yield f"event: {name}\ndata: {json.dumps(value)}\n\n"
        sent = dict(now)
        if row["status"] not in UNFINISHED:
            break
        await asyncio.sleep(POLL_SECONDS)
    yield "event: end\ndata: null\n\n"


def _look(id: UUID) -> Any:
    fields = Run.objects.filter(pk=id).values("status", "scratch__text", "document__updated_at")
    return fields.annotate(begun=Count("steps"), finished=Max("steps__finished_at")).order_by("status").first()
