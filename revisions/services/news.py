"""What people are told by email. Call these inside the transaction that does the deed."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from revisions.engine.base.phrasing import counted, quoted
from revisions.models import Batch, BatchRow, Comment, Document, Email, Review, ReviewRequest, Run, User
from revisions.services.emails import tell

# Whoever started a shorter run is probably still watching it.
LONG = timedelta(minutes=2)


def _about(document: Document, person: User | None, kind: Email.Kind, news: str, said: str = "") -> None:
    path = document.get_absolute_url()
    tell(person, kind, news, path=path, workspace=document.workspace_id, said=said, document=document)


def review_requested(request: ReviewRequest) -> None:
    due = f", by {request.due.day} {request.due:%B}" if request.due else ""
    news = f"{request.who} asks you to review v{request.version} of {quoted(request.document.title)}{due}"
    _about(request.document, request.reviewer, Email.Kind.REQUEST, news, request.message)


def review_given(review: Review, asker: User | None) -> None:
    news = f"{review.who} {review.deed} of {quoted(review.document.title)}"
    _about(review.document, asker, Email.Kind.REVIEW, news, review.comment)


def mentioned(person: User, comment: Comment) -> None:
    news = f"{comment.who or 'A colleague'} mentioned you on {quoted(comment.document.title)}"
    _about(comment.document, person, Email.Kind.MENTION, news, comment.text)


def answered(person: User, comment: Comment) -> None:
    news = f"{comment.who or 'A colleague'} replied to your comment on {quoted(comment.document.title)}"
    _about(comment.document, person, Email.Kind.MENTION, news, comment.text)


def run_asks(run: Run) -> None:
    if document := _to_tell_of(run):
        _about(document, run.author, Email.Kind.RUN, f"The run on {quoted(document.title)} needs your answer")


def run_ended(run: Run, outcome: str) -> None:
    if timezone.now() - run.created_at >= LONG and (document := _to_tell_of(run)):
        _about(document, run.author, Email.Kind.RUN, f"The run on {quoted(document.title)} {outcome}")


def _to_tell_of(run: Run) -> Document | None:
    """A batch tells of all its rows at once."""
    is_news = settings.SENDS_EMAIL and run.flow == "improve" and not BatchRow.objects.filter(run=run).exists()
    return run.document if is_news else None


def batch_ended(batch: Batch) -> None:
    if timezone.now() - batch.created_at >= LONG:
        news = f"The batch {quoted(batch.name)}, of {counted(batch.rows.count(), 'rows')}, has ended"
        tell(batch.author, Email.Kind.RUN, news, path=batch.get_absolute_url(), workspace=batch.workspace_id)
