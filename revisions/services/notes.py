from revisions.engine.base.phrasing import clipped
from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import MAX_REMARK, valid_remark
from revisions.engine.text.places import quotation
from revisions.formats.threads import Thread
from revisions.models import Document, Note, User
from revisions.models.prepared import fetch, insert, update
from revisions.queries.runs import refuse_while_running
from revisions.services.activity import record_on
from revisions.services.manager import managing
from revisions.services.restating import restate_all

MOST_OPEN_NOTES = 20
MOST_FROM_COMMENTS = 100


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
    notes = fetch(lambda id: Note.objects.filter(document=id), document)
    standing = [note for note in notes if note.status == Note.Status.OPEN]
    if any((note.text, note.quote) == (text, quote) for note in standing):
        return
    if not rejected and sum(not note.signed for note in standing) >= MOST_OPEN_NOTES:
        raise Invalid(f"A document can have {MOST_OPEN_NOTES} open notes. Withdraw one first.")
    fields = {"text": text, "quote": quote, "rejected": rejected, "proofreading": proofreading}
    insert([Note(document=document, number=len(notes) + 1, author=author, **fields)])


def end_proofreading(document: Document) -> None:
    """Its note was for one run, and would forbid what another is asked to do."""
    update(
        lambda id: (
            Note.objects.filter(document=id, status=Note.Status.OPEN, proofreading=True),
            {"status": Note.Status.WITHDRAWN},
        ),
        document,
    )


def wording_of(thread: Thread) -> str:
    first, *replies = thread.posts
    return clipped(" ".join([first.text, *(f"{post.author} replied: {post.text}" for post in replies)]), MAX_REMARK)


def note_for(document: Document, *, author: User | None, thread: Thread, text: str) -> Note | None:
    """About its place in that text. None if it is a note already. The caller holds the document."""
    fields = {"text": wording_of(thread), "quote": quotation(text, thread.place) if thread.place else ""}
    standing = document.notes.filter(status=Note.Status.OPEN).exclude(signed="")
    if standing.filter(**fields).exists():
        return None
    if standing.count() >= MOST_FROM_COMMENTS:
        raise Invalid(f"A document can have {MOST_FROM_COMMENTS} open notes from comments. Withdraw one first.")
    number, signed = document.notes.count() + 1, thread.posts[0].author
    return Note.objects.create(document=document, number=number, author=author, signed=signed, **fields)


def withdraw_note(note: Note, *, author: User | None) -> None:
    with managing(note.document):
        refuse_while_running(note.document)
        if Note.objects.filter(pk=note.pk, status=Note.Status.OPEN).update(status=Note.Status.WITHDRAWN):
            record_on(note.document, author, "withdrew a note", note.text)
            restate_all(note.document)
