"""Passages that no run may change. A run's inputs are frozen, so a new lock waits for it."""

from revisions.engine.base.phrasing import clipped
from revisions.engine.base.refusals import Invalid
from revisions.engine.text.places import whole_words
from revisions.models import Document, Lock, User
from revisions.queries.documents import version_of
from revisions.queries.runs import refuse_while_running
from revisions.services.activity import record_on
from revisions.services.jobs import Selection
from revisions.services.manager import managing

MOST_LOCKS = 100


def lock_passage(document: Document, *, author: User | None, version: int, selection: Selection) -> Lock:
    text = version_of(document, version).text
    wording = text[slice(*whole_words(text, selection.place_in(text)))]
    with managing(document):
        refuse_while_running(document)
        if had := document.locks.filter(text=wording).first():
            return had
        if document.locks.count() >= MOST_LOCKS:
            raise Invalid(f"A document can have {MOST_LOCKS} locks. Remove one first.")
        record_on(document, author, "locked a passage", clipped(wording, 300))
        return Lock.objects.create(document=document, text=wording, author=author)


def unlock(lock: Lock, *, author: User | None) -> None:
    with managing(lock.document):
        if Lock.objects.filter(pk=lock.pk).delete()[0]:
            record_on(lock.document, author, "unlocked a passage", clipped(lock.text, 300))
