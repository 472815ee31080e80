"""The boxes that a workspace's documents are sorted into for one member."""

from typing import Literal
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from revisions.models import Document, Membership, Mention, Run, Version
from revisions.queries.approvals import changes_asked, in_review, open_requests
from revisions.queries.publishing import stuck
from revisions.queries.search import having

Box = Literal["waiting", "others", "running", "done", "inbox", "archive", "bin", "all"]

_IN, _RUNS = Q(place=Document.Place.INBOX), Q(manager__next_action="wait")
_A_RUN_NEEDS_ONE = Q(manager__next_action__in=["resume", "answer"])
_UNDECIDED = Q(manager__review_status__in=["pending", "none"])
_NEEDS_A_WRITER = _A_RUN_NEEDS_ONE | Q(pk__in=stuck().values("document")) | Q(pk__in=changes_asked().values("document"))


def _boxes(member: Membership) -> dict[Box, Q]:
    me, asked = member.user_id, open_requests()
    named = Q(pk__in=asked.filter(reviewer=me).values("document"))
    named |= Q(pk__in=Mention.objects.filter(person=me, seen=False).values("comment__document"))
    with_reviewers = Q(pk__in=in_review(member.workspace.approvals).values("document"))
    their_turn = _IN & ~_RUNS & ((_UNDECIDED & ~with_reviewers) | _NEEDS_A_WRITER)
    mine = named | (their_turn & _is_theirs(member)) if member.can_edit else named
    is_open = _UNDECIDED | _NEEDS_A_WRITER | Q(pk__in=asked.values("document"))
    return {
        "waiting": ~Q(place=Document.Place.BIN) & mine,
        "others": _IN & ~mine & ~_RUNS & is_open,
        "running": _IN & ~mine & _RUNS,
        "done": _IN & ~mine & ~_RUNS & ~is_open,
        "inbox": _IN,
        "archive": Q(place=Document.Place.ARCHIVE),
        "bin": Q(place=Document.Place.BIN),
        "all": ~Q(place=Document.Place.BIN),
    }


def _is_theirs(member: Membership) -> Q:
    """They began it or have worked on it. One whose creator can no longer edit is every editor's."""
    editors = member.workspace.memberships.filter(role__in=Membership.EDITING, user__is_active=True)
    worked_on = Q(pk__in=Version.objects.filter(author=member.user_id).values("document"))
    worked_on |= Q(pk__in=Run.objects.filter(author=member.user_id, flow__in=["improve", "publish"]).values("document"))
    return Q(author=member.user_id) | worked_on | ~Q(author__in=editors.values("user"))


def ids_in(member: Membership, box: Box, search: str = "") -> QuerySet[Document, UUID]:
    """For paging. Skipping ids is quick, where skipping whole documents would join each one's tables."""
    rows = having(member.workspace_id, member.workspace.documents.filter(_boxes(member)[box]), search)
    return rows.order_by("-updated_at", "id").values_list("pk", flat=True)


def counts_in(member: Membership, *boxes: Box) -> dict[str, int]:
    rules = _boxes(member)
    return member.workspace.documents.aggregate(**{box: Count("pk", filter=rules[box]) for box in boxes})
