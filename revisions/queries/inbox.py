"""The boxes that a workspace's documents are sorted into for one member."""

from collections import defaultdict
from typing import Literal
from uuid import UUID

from django.db.models import Case, Exists, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast

from revisions.models import Document, Membership, Mention, Run, Version
from revisions.models.prepared import fetch
from revisions.queries.approvals import changes_asked, in_review, open_requests
from revisions.queries.publishing import stuck
from revisions.queries.search import having

Box = Literal["waiting", "others", "running", "done", "inbox", "archive", "bin", "all"]

_IN, _BINNED, _RUNS = Q(place=Document.Place.INBOX), Q(place=Document.Place.BIN), Q(manager__next_action="wait")
_PLACES = {"inbox": _IN, "archive": Q(place=Document.Place.ARCHIVE), "bin": _BINNED, "all": ~_BINNED}
_A_RUN_NEEDS_ONE = Q(manager__next_action__in=["resume", "answer"])
_UNDECIDED = Q(manager__review_status__in=["pending", "none"])
_NEEDS_A_WRITER = _A_RUN_NEEDS_ONE | Q(pk__in=stuck().values("document")) | Q(pk__in=changes_asked().values("document"))


def _turn(me: UUID, workspace: UUID) -> Case:
    """The box that says whose turn it is. An archived document has one only if it names them."""
    asked = open_requests()
    named = Q(pk__in=asked.filter(reviewer=me).values("document"))
    named |= Q(pk__in=Mention.objects.filter(person=me, seen=False).values("comment__document"))
    with_reviewers = Q(pk__in=in_review().values("document"))
    their_turn = _IN & ~_RUNS & ((_UNDECIDED & ~with_reviewers) | _NEEDS_A_WRITER)
    mine = named | (their_turn & _is_theirs(me, workspace))
    is_open = _UNDECIDED | _NEEDS_A_WRITER | Q(pk__in=asked.values("document"))
    return Case(
        When(~_BINNED & mine, Value("waiting")),
        When(~_IN, Value("")),
        When(_RUNS, Value("running")),
        When(is_open, Value("others")),
        default=Value("done"),
    )


def _is_theirs(me: UUID, workspace: UUID) -> Q:
    """They can edit, and began it or have worked on it. One whose creator can no longer edit is every editor's."""
    editors = Membership.objects.filter(workspace=workspace, role__in=Membership.EDITING, user__is_active=True)
    worked_on = Q(pk__in=Version.objects.filter(author=me).values("document"))
    worked_on |= Q(pk__in=Run.objects.filter(author=me, flow__in=["improve", "publish"]).values("document"))
    return Q(Exists(editors.filter(user=me))) & (Q(author=me) | worked_on | ~Q(author__in=editors.values("user")))


def ids_in(member: Membership, box: Box, search: str = "") -> QuerySet[Document, UUID]:
    """For paging. Skipping ids is quick, where skipping whole documents would join each one's tables."""
    rows = member.workspace.documents.all()
    if box in _PLACES:
        rows = rows.filter(_PLACES[box])
    else:
        rows = rows.alias(turn=_turn(member.user_id, member.workspace_id)).filter(turn=box)
    return having(member.workspace_id, rows, search).order_by("-updated_at", "id").values_list("pk", flat=True)


def boxes_of(member: Membership) -> dict[str, list[str]]:
    """The ids in each box but "all", newest first. They stay text, since parsing them all would take the most time."""
    boxes = defaultdict(list)
    for id, place, turn in fetch(
        lambda me, workspace: (
            Document.objects.filter(workspace=workspace)
            .order_by("-updated_at", "id")
            .values_list(Cast("pk", TextField()), "place", _turn(me, workspace))
        ),
        member.user_id,
        member.workspace_id,
    ):
        boxes[place].append(id)
        boxes[turn].append(id)
    return dict(boxes)
