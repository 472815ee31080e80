from revisions.engine.refusals import Invalid
from revisions.engine.values import valid_remark
from revisions.models import Document, Note, User
from revisions.services.activity import record_on
from revisions.services.manager import managing

MOST_OPEN_NOTES = 20


def add_note(document: Document, *, author: User | None, text: str, rejected: int | None = None) -> None:
    """The caller holds the document."""
    text = valid_remark(text, "note")
    standing = document.notes.filter(status=Note.Status.OPEN)
    if standing.filter(text=text).exists():
        return
    if not rejected and standing.count() >= MOST_OPEN_NOTES:
        raise Invalid(f"A document can have {MOST_OPEN_NOTES} open notes. Withdraw one first.")
    Note.objects.create(
        document=document, number=document.notes.count() + 1, text=text, rejected=rejected, author=author
    )


def withdraw_note(note: Note, *, author: User | None) -> None:
    with managing(note.document):
        if Note.objects.filter(pk=note.pk, status=Note.Status.OPEN).update(status=Note.Status.WITHDRAWN):
            record_on(note.document, author, "withdrew a note", note.text)
