"""What has been said about a document, for a model to be reminded of."""

from revisions.engine.base.phrasing import clipped
from revisions.engine.briefs.brief import Turn
from revisions.engine.text.diff import hunks
from revisions.models import Document, Message, Note
from revisions.models.prepared import first
from revisions.queries.documents import parents_of, version_of
from revisions.queries.history import ancestry

_MOST_TURNS, _MOST_CHANGES = 6, 4
# A turn is remembered for each so many tokens of a model's context.
_ROOM = 4000


def recent_turns(document: Document, version: int | None, context: int) -> tuple[Turn, ...]:
    """Less the notes that have been withdrawn, and any change that this version doesn't have."""
    if not first(lambda id: Message.objects.filter(document=id).values_list("pk")[:1], document):
        return ()
    withdrawn = document.notes.filter(status=Note.Status.WITHDRAWN).values_list("number", flat=True)
    said = document.messages.exclude(kind=Message.Kind.QUESTION, answer="").exclude(note__in=list(withdrawn))
    said, line = said.order_by("-created_at"), set(ancestry(parents_of(document), version))
    latest = list(said[: min(max(context // _ROOM, 1), _MOST_TURNS)])
    return tuple(
        Turn(
            said=clipped(one.text, 500),
            quote=clipped(one.quote, 300),
            answer=one.answer[:2000],
            changes=_changes(document, one) if one == latest[0] and one.made in line else (),
        )
        for one in latest[::-1]
    )


def _changes(document: Document, message: Message) -> tuple[tuple[str, str], ...]:
    if not (message.version and message.made):
        return ()
    old, new = (version_of(document, number).text for number in (message.version, message.made))
    first = hunks(old, new)[:_MOST_CHANGES]
    return tuple((clipped(old[slice(*one.old)], 200), clipped(new[slice(*one.new)], 200)) for one in first)
