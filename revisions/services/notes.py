from collections.abc import Sequence
from dataclasses import astuple, replace

from revisions.engine.base.phrasing import counted, quoted
from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import valid_remark
from revisions.formats.imported import Comment
from revisions.models import Document, Note, User
from revisions.queries.runs import refuse_while_running
from revisions.services.activity import record_on
from revisions.services.manager import managing
from revisions.services.restating import restate_all

MOST_OPEN_NOTES = 20
MOST_COMMENTS = 100


def add_note(
    document: Document,
    *,
    author: User | None,
    text: str,
    rejected: int | None = None,
    quote: str = "",
    proofreading: bool = False,
) -> None:
    """The caller holds the document."""
    text = valid_remark(text, "note")
    standing = document.notes.filter(status=Note.Status.OPEN)
    if standing.filter(text=text, quote=quote).exists():
        return
    if not rejected and standing.filter(signed="").count() >= MOST_OPEN_NOTES:
        raise Invalid(f"A document can have {MOST_OPEN_NOTES} open notes. Withdraw one first.")
    number = document.notes.count() + 1
    fields = {"text": text, "quote": quote, "rejected": rejected, "proofreading": proofreading}
    Note.objects.create(document=document, number=number, author=author, **fields)


def end_proofreading(document: Document) -> None:
    """Its note was for one run, and would forbid what another is asked to do."""
    document.notes.filter(status=Note.Status.OPEN, proofreading=True).update(status=Note.Status.WITHDRAWN)


def add_comments(document: Document, *, author: User | None, comments: Sequence[Comment]) -> int:
    """Returns how many were new: a file that goes back and forth keeps its old comments."""
    had, number = set(document.notes.values_list("signed", "text", "quote")), document.notes.count()
    named = {replace(comment, author=comment.author[:150] or "Unknown"): None for comment in comments}
    new = [comment for comment in named if astuple(comment) not in had]
    if len(new) + document.notes.filter(status=Note.Status.OPEN).exclude(signed="").count() > MOST_COMMENTS:
        raise Invalid(f"A document can have {MOST_COMMENTS} open comments, and this file brings {len(new):,} new ones.")
    for comment in new:
        text, number = valid_remark(comment.text, f"comment that starts {quoted(comment.text, 40)}"), number + 1
        fields = {"text": text, "quote": comment.quote, "signed": comment.author}
        Note.objects.create(document=document, number=number, author=author, **fields)
    if new:
        record_on(document, author, f"imported {counted(len(new), 'comments')} as notes")
    return len(new)


def withdraw_note(note: Note, *, author: User | None) -> None:
    with managing(note.document):
        refuse_while_running(note.document)
        if Note.objects.filter(pk=note.pk, status=Note.Status.OPEN).update(status=Note.Status.WITHDRAWN):
            record_on(note.document, author, "withdrew a note", note.text)
            restate_all(note.document)
