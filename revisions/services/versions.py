"""Versions that a person makes: by typing, or by picking changes."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from revisions.engine.base.phrasing import counted
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.evaluation.critique import Result, run_checks
from revisions.engine.language.detection import detect
from revisions.engine.preferences.habits import clues
from revisions.engine.text import prose
from revisions.engine.text.diff import carried, hunks, leaving
from revisions.engine.text.edits import apply_edits
from revisions.models import Clue, Document, Run, User, Version
from revisions.queries.documents import basis_of, brief_of, parents_of, version_of
from revisions.queries.history import History, ancestry, picked_text
from revisions.queries.runs import improving_runs
from revisions.services.activity import record_on
from revisions.services.candidates import by_code, check, latest_of_people, meet, store, store_merged
from revisions.services.clues import note_edits
from revisions.services.jobs import RunOptions, Selection
from revisions.services.manager import managing
from revisions.services.results import add_critique, add_version
from revisions.services.runs import end_runs, start_run


def write_version(
    document: Document,
    *,
    author: User | None,
    text: str,
    parent: int | None,
    expected_state: int | None = None,
    last_seen: int | None = None,
    with_revisions: bool = False,
    follows: Sequence[str] = (),
) -> Version:
    """A person's own text: the first becomes the baseline, any other the candidate. Code checks it at once.

    A colleague's version that is newer than `last_seen` is merged with theirs, and both are kept. So is a
    model's revision of the same text, `with_revisions`. It `follows` any of the same edit's earlier saves that arrived.
    """
    valid_text(text, "text")
    if parent is None and document.manager.baseline is None:
        criteria = document.current.rubric.value.criteria
        return add_own_draft(document, author=author, text=text, checked=run_checks(criteria, text, text))
    if parent is None or document.manager.baseline is None:
        raise Invalid("Say which version this one was made from, as `parent`.")
    source, common = version_of(document, parent), None
    for earlier in follows:
        if saved := document.versions.filter(parent=source, author=author, text=earlier).last():
            source, common, last_seen = saved, earlier, saved.number
    if common == text:
        return source
    if source.text == text:
        raise Invalid(f"The text is the same as v{parent}, so there is nothing to save.")
    theirs = None if last_seen is None else _colleagues(document, last_seen, text)
    if with_revisions and last_seen is not None and (candidate := document.manager.candidate or 0) > last_seen:
        revised = version_of(document, candidate)
        theirs = (
            revised if source.number in ancestry(parents_of(document), candidate) and revised.text != text else theirs
        )
    mine, meeting = check(document, source, text), meet(document, source, text, theirs, common)
    state = document.manager.state if theirs else expected_state
    edits = clues(source.text, text, hunks(source.text, text))
    with managing(document):
        document.manager.position.expect(state)
        summary = f"edited by hand, {counted(prose.word_count(text), 'words')}{meeting.remark if meeting else ''}"
        version = store(document, mine, author, summary, "wrote v{} by hand")
        note_edits(document, author, version.number, Clue.Kind.EDIT, edits)
        return store_merged(document, meeting, version, author)


def pick_changes(
    document: Document,
    *,
    author: User | None,
    old: int,
    new: int,
    leave: Collection[int] = (),
    leave_unrequested: bool = False,
    expected_state: int | None = None,
) -> Version:
    """The new version without some of its changes, as the candidate."""
    history = History(document, version_of(document, new), before := version_of(document, old))
    count = len(history.changes)
    if unknown := [number for number in leave if not 1 <= number <= count]:
        raise Invalid(f"There is no change {unknown[0]}: v{old} and v{new} differ by {counted(count, 'changes')}.")
    left = {*leave, *(change.number for change in history.changes if leave_unrequested and change.unrequested)}
    if len(left) in (0, count):
        raise Invalid(f"You {'left' if left else 'took'} every change, so that is v{old if left else new} itself.")
    text = valid_text(apply_edits(before.text, leaving(history.new.text, history.hunks, left)), "text")
    picked = replace(check(document, history.new, text, "picked"), notes=_still_answered(history, left))
    refused = clues(history.new.text, before.text, (hunk.undone for hunk in history.hunks if hunk.change in left))
    with managing(document):
        document.manager.position.expect(expected_state)
        summary = f"{count - len(left):,} of the {count:,} changes from v{old} to v{new}"
        version = store(document, picked, author, summary, "picked changes for v{}", picked=True)
        note_edits(document, author, version.number, Clue.Kind.LEFT, refused)
        return version


def start_run_after_picking(
    document: Document, *, author: User | None, options: RunOptions, old: int, leave: Collection[int]
) -> None:
    """Saves the picks first, so that the run starts from the text that the person has in mind."""
    new, before = version_of(document, options.from_version or 0), version_of(document, old)
    place = options.selection.place_in(new.text) if options.selection else None
    with managing(document):
        if picked_text(before, new, leave) != before.text:
            before = pick_changes(document, author=author, old=old, new=new.number, leave=leave)
        start, end = carried(place, hunks(new.text, before.text)) if place else (None, None)
        moved = {"from_version": before.number, "selection": place and Selection(start=start, end=end)}
        start_run(document, author=author, options=options.model_copy(update=moved))


def add_own_draft(
    document: Document, *, author: User | None, text: str, checked: list[Result], sender: str = ""
) -> Version:
    """One from a `sender` is the original too, whose facts are kept, but no person is known to have read it."""
    summary = f"{f'sent by {sender}' if sender else 'own draft'}, {counted(prose.word_count(text), 'words')}"
    with managing(document):
        if document.manager.baseline:
            raise Conflict(f"The document got its first version meanwhile. {document.manager.position.in_words}")
        end_runs(improving_runs(document), Run.Status.CANCELLED, "hand_edit")
        version = add_version(document, text=text, by_person=True, author=author, summary=summary, sender=sender)
        if document.detected_language != (language := detect(text)):
            document.detected_language = language
            document.save(update_fields=["detected_language"])
        brief = brief_of(document, version.number)
        add_critique(version, basis_of(brief), by_code(brief, checked))
        record_on(document, author, "had an assistant send v1" if sender else f"wrote v{version.number} by hand")
        return version


def name_version(document: Document, *, author: User | None, number: int, name: str) -> None:
    name, version = valid_remark(name, "name", required=False, most=100), version_of(document, number)
    with managing(document):
        if document.versions.filter(pk=version.pk).exclude(name=name).update(name=name):
            record_on(document, author, f"named v{number} “{name}”" if name else f"took the name off v{number}")


def _still_answered(history: History, left: set[int]) -> list[int]:
    """Accepting a version closes the notes that it was written for. Not one whose changes have all been left."""
    causes = [(change.number, cause) for change in history.changes for cause in change.causes or ()]
    taken, dropped = (
        {c.detail for n, c in causes if c.kind == "note" and (n in left) == is_left} for is_left in (False, True)
    )
    unanswered = history.document.notes.filter(text__in=dropped - taken).values_list("number", flat=True)
    return sorted(set(history.new.notes) - set(unanswered))


def _colleagues(document: Document, last_seen: int, text: str) -> Version | None:
    """A version written meanwhile, that this one would otherwise displace."""
    head = latest_of_people(document)
    return head if head.number > last_seen and head.by_person and head.text != text else None
