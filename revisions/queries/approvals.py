"""Who has approved a version, and whether that is enough."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from revisions.engine.base.phrasing import counted
from revisions.engine.base.refusals import Conflict
from revisions.models import Decision, Document, Membership, Review, ReviewRequest, User, Workspace

_LATEST = Coalesce("document__manager__candidate", "document__manager__baseline")


class Approvals(NamedTuple):
    version: int
    author: UUID | None
    reviews: list[Review]
    """Each person's latest."""
    required: int
    before: str

    @property
    def given(self) -> int:
        """A name in an imported record is no account's word."""
        approving = (row.author_id for row in self.reviews if row.verdict == Review.Verdict.APPROVED)
        return len(set(approving) - {None, self.author})

    def lacking_for(self, deed: Workspace.Gated) -> str:
        """Why it can't be done yet. Empty if it can."""
        if self.given >= self.required or (deed == Workspace.Gated.ACCEPTING and deed != self.before):
            return ""
        needs = f"{counted(self.required, 'approvals')} from someone other than its author"
        return f"v{self.version} needs {needs}, and has {self.given or 'none'}."


def approvals_of(document: Document, number: int) -> Approvals:
    rule = Workspace.objects.values_list("approvals", "approvals_before").get(pk=document.workspace_id)
    latest = {
        row.author_id or row.signed: row for row in document.reviews.filter(version=number).select_related("author")
    }
    return Approvals(number, author_of(document, number), list(latest.values()), *rule)


def author_of(document: Document, number: int) -> UUID | None:
    """Whoever wrote it, or asked a model to; failing that, whoever brought the document."""
    people = document.versions.filter(number=number).values_list("author", "run__author").first() or ()
    return next(filter(None, [*people, document.author_id]), None)


def refuse_unless_approved(document: Document, number: int, deed: Workspace.Gated) -> None:
    if why := approvals_of(document, number).lacking_for(deed):
        raise Conflict(f"{why} Ask a colleague to review it.", code="needs_approval")


def open_requests() -> QuerySet[ReviewRequest]:
    return ReviewRequest.objects.filter(status=ReviewRequest.Status.OPEN)


def in_review() -> QuerySet[ReviewRequest]:
    """Open requests on a document's latest text, while it lacks the approvals that are required, if any are."""
    approving = Review.objects.filter(
        verdict=Review.Verdict.APPROVED, version=_LATEST, document__workspace__approvals__gt=0
    )
    given = approving.order_by().values("document").annotate(people=Count("author", distinct=True))
    enough = given.filter(people__gte=F("document__workspace__approvals"))
    return open_requests().filter(version__gte=_LATEST).exclude(document__in=enough.values("document"))


def changes_asked() -> QuerySet[Review]:
    """Of a document's latest text, unless it has since been decided on, or sent back to or reviewed by that person."""
    since = {"document": OuterRef("document"), "version": OuterRef("version"), "created_at__gt": OuterRef("created_at")}
    return Review.objects.filter(
        ~Exists(Review.objects.filter(author=OuterRef("author"), **since)),
        ~Exists(open_requests().filter(reviewer=OuterRef("author"), **since)),
        ~Exists(Decision.objects.filter(undone=False, **since)),
        verdict=Review.Verdict.CHANGES,
        version=_LATEST,
        author__isnull=False,
    )


def reviewers_in(workspace: UUID) -> QuerySet[User]:
    members = Membership.objects.filter(workspace=workspace).exclude(role=Membership.Role.VIEWER)
    return User.objects.filter(pk__in=members.values("user"), is_active=True).order_by("username")


def last_looked_at(document: Document, person: User, number: int) -> int | None:
    """The version before this one that a reviewer last opened or reviewed."""
    seen = document.visits.filter(person=person).values_list("latest", "earlier").first() or ()
    reviewed = document.reviews.filter(author=person).values_list("version", flat=True)
    return max((one for one in (*seen, *reviewed) if one and one < number), default=None)
