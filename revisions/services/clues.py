"""Notes what a person does to texts, and proposes a preference where code sees it recur."""

from collections.abc import Iterable, Sequence

from revisions.engine.preferences import habits
from revisions.engine.preferences.reading import repeats
from revisions.models import Clue, Document, Proposal, User, Workspace
from revisions.services.exclusion import exclusively


def note_edits(
    document: Document, person: User | None, version: int, kind: Clue.Kind, edits: Sequence[habits.Clue]
) -> None:
    if not person or not edits or document.origin == Document.Origin.EXAMPLE:
        return
    with exclusively("proposals", person.pk):
        where = {"person": person, "document": document, "version": version, "kind": kind}
        # The same edit of the same document, made again on another branch, is no repeat.
        had = set(document.clues.filter(person=person).values_list("old", "new", "habit"))
        fresh = [edit for edit in edits if (edit.old, edit.new, edit.habit) not in had and len(edit.habit) <= 300]
        Clue.objects.bulk_create(Clue(**where, **edit.model_dump()) for edit in fresh)
        for habit in dict.fromkeys(edit.habit for edit in fresh if edit.habit):
            showing = Clue.objects.filter(person=person, document__workspace=document.workspace_id, habit=habit)
            if showing.count() >= habits.REPEATS:
                propose(document.workspace, person, habit, showing.values_list("pk", flat=True))


def note_reason(document: Document, person: User | None, version: int, reason: str) -> None:
    if person and reason and document.origin != Document.Origin.EXAMPLE:
        Clue.objects.create(person=person, document=document, version=version, kind=Clue.Kind.REASON, new=reason)


def propose(workspace: Workspace, person: User, text: str, clues: Iterable[object], model: str = "") -> None:
    """What was proposed before, in these words or others, only gains the clues. So a declined one doesn't return."""
    earlier = workspace.proposals.filter(person=person)
    proposal = next((one for one in earlier if repeats(text, one.text)), None)
    if not proposal:
        stated = workspace.preferences.filter(document=None).values_list("person", "text")
        known = any(owner in (None, person.pk) and repeats(text, wording) for owner, wording in stated)
        status = Proposal.Status.APPROVED if known else Proposal.Status.OPEN
        proposal = Proposal.objects.create(workspace=workspace, person=person, text=text, model=model, status=status)
    Clue.objects.filter(pk__in=list(clues), proposal=None).update(proposal=proposal)
