"""Where a version stands with its reviewers, as one member sees it."""

from functools import cached_property

from revisions.models import Document, Membership, Review, ReviewRequest, User, Workspace
from revisions.queries.approvals import approvals_of, open_requests, reviewers_in


class SignOff:
    def __init__(self, document: Document, number: int, member: Membership) -> None:
        self._document, self._member, self.approvals = document, member, approvals_of(document, number)
        self.requests = list(open_requests().filter(document=document).select_related("reviewer", "author"))

    @property
    def own_request(self) -> ReviewRequest | None:
        return next((one for one in self.requests if one.reviewer_id == self._member.user_id), None)

    @property
    def can_review(self) -> bool:
        return self._member.can_review and self.approvals.author != self._member.user_id

    @property
    def is_expected(self) -> bool:
        """To review it: they were asked, or can do nothing else, or it is short of approvals."""
        has_reviewed = any(one.author_id == self._member.user_id for one in self.approvals.reviews)
        unasked = not self._member.can_edit or self.approvals.given < self.approvals.required
        return self.can_review and (self.own_request is not None or (unasked and not has_reviewed))

    @property
    def bars_accepting(self) -> bool:
        return bool(self.approvals.lacking_for(Workspace.Gated.ACCEPTING))

    @property
    def objections(self) -> list[Review]:
        return [one for one in self.approvals.reviews if one.verdict == Review.Verdict.CHANGES]

    @cached_property
    def to_ask_again(self) -> list[Review]:
        """Those who asked for changes to an earlier version, and have not been shown a later one."""
        asked, manager = {one.reviewer_id for one in self.requests}, self._document.manager
        if not manager.candidate or self.approvals.version != manager.candidate:
            return []
        rows = self._document.reviews.filter(author__isnull=False).select_related("author")
        latest = {row.author_id: row for row in rows if row.author_id not in asked}.values()
        since = range(manager.baseline or 0, manager.candidate)
        return [row for row in latest if row.verdict == Review.Verdict.CHANGES and row.version in since]

    @cached_property
    def colleagues(self) -> list[User]:
        """Who could be asked."""
        return [
            one
            for one in reviewers_in(self._document.workspace_id)
            if one.pk not in (self.approvals.author, self._member.user_id)
        ]
