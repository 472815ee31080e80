"""Asking colleagues to review a version, and their answers."""

from collections.abc import Sequence
from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from revisions.engine.base.phrasing import clipped, listed, quoted
from revisions.engine.base.refusals import Forbidden, Invalid
from revisions.engine.base.values import valid_remark
from revisions.models import Activity, Document, Membership, Mention, Review, ReviewRequest, User
from revisions.queries.approvals import author_of, open_requests, reviewers_in
from revisions.queries.documents import version_of
from revisions.services import news
from revisions.services.activity import record_on
from revisions.services.comments import add_comment
from revisions.services.manager import touching

MOST_REVIEWERS = 50


def request_review(
    document: Document,
    *,
    author: User,
    version: int,
    reviewers: Sequence[str],
    message: str = "",
    due: date | None = None,
) -> list[ReviewRequest]:
    """By their usernames. A request takes the place of one that a reviewer hasn't answered."""
    number, message = version_of(document, version).number, valid_remark(message, "message", required=False)
    people = _named(document, reviewers)
    if due and due < timezone.localdate() - timedelta(days=1):  # It may still be yesterday where the person is.
        raise Invalid("That due date has passed.")
    if own := next((person for person in people if person.pk == author_of(document, number)), None):
        raise Invalid(f"{own.username} is the author of v{number}, so can't review it. Ask someone else.")
    with touching(document):
        withdraw(open_requests().filter(document=document, reviewer__in=people))
        terms = {"author": author, "version": number, "message": message, "due": due}
        deed = f"asked {listed(person.username for person in people)} to review v{number}"
        record_on(document, author, deed, message, Activity.Kind.DECISION)
        requests = [document.review_requests.create(reviewer=person, **terms) for person in people]
        for request in requests:
            if request.reviewer != author:
                news.review_requested(request)
        return requests


def _named(document: Document, names: Sequence[str]) -> list[User]:
    if not 1 <= len(names) <= MOST_REVIEWERS:
        raise Invalid(f"Name someone to review it, or up to {MOST_REVIEWERS} people.")
    known = {person.username.casefold(): person for person in reviewers_in(document.workspace_id)}
    for name in names:
        if name.casefold() not in known:
            raise Invalid(f"Nobody called {quoted(valid_remark(name, 'name'))} can review in this workspace.")
    return list(dict.fromkeys(known[name.casefold()] for name in names))


def withdraw(requests: QuerySet[ReviewRequest]) -> int:
    return requests.update(status=ReviewRequest.Status.WITHDRAWN)


def withdraw_request(request: ReviewRequest, *, author: User) -> None:
    with touching(request.document):
        if withdraw(open_requests().filter(pk=request.pk)):
            record_on(request.document, author, f"no longer asks {request.reviewer.username} for a review")


def add_review(document: Document, *, author: User, version: int, verdict: str, comment: str = "") -> Review:
    """Its comment also starts a thread, so that it can be answered or revised for."""
    chosen, comment = version_of(document, version), valid_remark(comment, "comment", required=False)
    number = chosen.number
    if verdict == Review.Verdict.CHANGES and not comment:
        raise Invalid("Say what should change.")
    if author.pk == author_of(document, number) or chosen.signed.casefold() == author.username.casefold():
        raise Forbidden(f"You are the author of v{number}, so someone else has to review it.")
    with touching(document):
        review = document.reviews.create(author=author, version=number, verdict=verdict, comment=comment)
        asked = open_requests().filter(document=document, reviewer=author, version__lte=number)
        asked.update(status=ReviewRequest.Status.ANSWERED)
        # Also when they change their mind.
        answered = document.review_requests.filter(reviewer=author, status=ReviewRequest.Status.ANSWERED)
        if (request := answered.last()) and request.author != author:
            news.review_given(review, request.author)
        if comment:
            add_comment(document, author=author, version=number, text=comment)
        record_on(document, author, review.deed, clipped(comment, 300), Activity.Kind.DECISION)
        return review


def note_visit(document: Document, member: Membership, number: int) -> None:
    """Their mentions have been seen. Of a reviewer it is also kept which version they saw."""
    person = member.user
    if unseen := list(
        Mention.objects.filter(comment__document=document, person=person, seen=False).values_list("pk", flat=True)
    ):
        Mention.objects.filter(pk__in=unseen).update(seen=True)
    if member.role == Membership.Role.REVIEWER or document.review_requests.filter(reviewer=person).exists():
        visit, _ = document.visits.get_or_create(person=person, defaults={"latest": number})
        if number > visit.latest:
            document.visits.filter(pk=visit.pk).update(latest=number, earlier=visit.latest)
