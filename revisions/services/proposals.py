"""Answering proposed preferences, and having a model word more."""

from django.db import transaction

from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.flows.propose import Proposed, Unread
from revisions.engine.preferences import habits
from revisions.models import Clue, Membership, Preference, Proposal, Run
from revisions.models.runs import UNFINISHED
from revisions.queries.preferences import unread_clues
from revisions.services.clues import propose
from revisions.services.exclusion import exclusively
from revisions.services.preferences import Owner, add_preference
from revisions.services.runs import start_flow

MOST_EDITS, MOST_REASONS = 48, 10


@transaction.atomic
def approve(proposal: Proposal, *, by: Membership, text: str = "", owner: Owner | None = None) -> Preference:
    """It is the person's own, unless they say otherwise."""
    _answer(proposal, Proposal.Status.APPROVED)
    return add_preference(workspace=by.workspace, author=by.user, text=text or proposal.text, owner=owner or by.user)


def decline(proposal: Proposal) -> None:
    _answer(proposal, Proposal.Status.DECLINED)


def _answer(proposal: Proposal, status: Proposal.Status) -> None:
    if not Proposal.objects.filter(pk=proposal.pk, status=Proposal.Status.OPEN).update(status=status):
        raise Conflict("That proposal has been answered already.", code="answered")


def start_looking(member: Membership) -> Run:
    with exclusively("proposals", member.user_id):
        if member.workspace.runs.filter(flow="propose", author=member.user_id, status__in=UNFINISHED).exists():
            raise Conflict("A model is looking through your edits already.", code="run_under_way")
        edits = list(unread_clues(member).exclude(kind=Clue.Kind.REASON)[:MOST_EDITS])
        reasons = list(unread_clues(member).filter(kind=Clue.Kind.REASON)[:MOST_REASONS])
        if len(edits) < habits.REPEATS and not reasons:
            raise Invalid("There is nothing new to look through. Edit a text, leave a change or reject with a reason.")
        unread = Unread(
            edits={str(clue.pk): habits.Clue(old=clue.old, new=clue.new) for clue in edits if edits[1:]},
            reasons={str(clue.pk): clue.new for clue in reasons},
            documents=tuple({str(clue.document_id) for clue in (*edits, *reasons)}),
        )
        return start_flow("propose", unread, workspace=member.workspace, author=member.user)


def finish_looking(run: Run, unread: Unread, proposed: Proposed) -> None:
    if run.author:
        with exclusively("proposals", run.author_id):
            model = run.calls.values_list("model", flat=True).last() or ""
            Clue.objects.filter(pk__in=[*unread.edits, *unread.reasons]).update(read=True)
            for worded in proposed.preferences:
                propose(run.workspace, run.author, worded.text, worded.clues, model)
