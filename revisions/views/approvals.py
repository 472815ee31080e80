"""Asking for reviews and giving them, on the document page."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse

from revisions.engine.base.phrasing import listed
from revisions.forms.approvals import RequestForm, ReviewForm
from revisions.models import Document
from revisions.queries.lookup import one
from revisions.services import approvals
from revisions.views.access import Request, document_for, page
from revisions.views.comments import warn_of_unknown_names
from revisions.views.review import back, submit


@page("GET", "POST", of=Document)
def request_review(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: RequestForm) -> None:
        names = request.POST.getlist("reviewers")
        made = approvals.request_review(document, author=request.user, reviewers=names, **form.cleaned_data)
        messages.success(request, f"It now waits for {listed(one.reviewer.username for one in made)}.")
        if settings.SENDS_EMAIL and (who := listed(one.reviewer.username for one in made if not one.reviewer.email)):
            messages.warning(request, f"No address is confirmed for {who}, so the request is only in the inbox here.")

    return submit(request, id, RequestForm(request.POST), act, stay=True)


@page("POST", of=Document)
def withdraw_request(request: Request, id: UUID, asked: UUID) -> HttpResponse:
    document = document_for(request, id)
    approvals.withdraw_request(one(document.review_requests.all(), asked), author=request.user)
    return back(request, document)


@page("GET", "POST", of=Document, writes="reviewer")
def review(request: Request, id: UUID) -> HttpResponse:
    def act(document: Document, form: ReviewForm) -> None:
        review = approvals.add_review(document, author=request.user, **form.cleaned_data)
        messages.success(request, f"You {review.deed}.")
        warn_of_unknown_names(request, document, review.comment)

    return submit(request, id, ReviewForm(request.POST), act, stay=True)
