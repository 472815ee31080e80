"""Comments are a conversation between people. Only a person resolves one, or has a revision act on it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Q
from django.utils import timezone

from revisions.engine.base.phrasing import clipped, counted
from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import valid_remark
from revisions.engine.text.diff import hunks
from revisions.engine.text.places import followed, whole_words
from revisions.formats.imported import WordFile
from revisions.formats.threads import Post, same_replies, same_threads
from revisions.formats.word.stamps import Stamp
from revisions.models import Comment, Document, Mention, Note, User, Version
from revisions.queries.comments import Discussion, threads_of
from revisions.queries.documents import version_of
from revisions.queries.lookup import one
from revisions.queries.runs import refuse_while_running
from revisions.services import news
from revisions.services.activity import record_on
from revisions.services.jobs import Selection
from revisions.services.manager import managing, touching
from revisions.services.notes import note_for, wording_of

MOST_COMMENTS, LONGEST = 5000, 20_000
_MENTION = re.compile(r"(?<![\w.+@-])@([\w.+@-]{1,150})")


def add_comment(
    document: Document,
    *,
    author: User | None,
    version: int,
    text: str,
    selection: Selection | None = None,
    reply_to: str | None = None,
) -> Comment:
    """A reply to a reply joins the same thread."""
    on, text = version_of(document, version), valid_remark(text, "comment", most=LONGEST)
    if reply_to and selection:
        raise Invalid("A reply is about its thread's passage, so it takes no selection.")
    answered = one(document.comments.all(), reply_to) if reply_to else None
    row = Comment(document=document, version=version, author=author, text=text)
    row.reply_to_id = (answered.reply_to_id or answered.pk) if answered else None
    if selection:
        row.start, row.end = whole_words(on.text, selection.place_in(on.text))
        row.quote = on.text[row.start : row.end]
    with touching(document):
        _store(document, [row])
        _tell(row)
        record_on(document, author, "replied to a comment" if answered else "commented", clipped(text, 300))
    return row


def mentions_in(document: Document, text: str) -> dict[str, User | None]:
    """Each name that follows an @, with its member. A full stop after it is the sentence's, unless the name has it."""
    names = _MENTION.findall(text)
    members = User.objects.filter(memberships__workspace=document.workspace_id, is_active=True) if names else ()
    known = {person.username.casefold(): person for person in members}
    return {name: known.get(name.casefold()) or known.get(name.casefold().rstrip(".-+@")) for name in names}


def _tell(comment: Comment) -> None:
    named = set(filter(None, mentions_in(comment.document, comment.text).values())) - {comment.author}
    for person in named:
        Mention.objects.create(comment=comment, person=person)
        news.mentioned(person, comment)
    if first := comment.reply_to_id:
        # Whoever imported a comment from Word didn't write it.
        thread = Comment.objects.filter(Q(pk=first) | Q(reply_to=first), from_word=False)
        for person in set(User.objects.filter(pk__in=thread.values("author"))) - named - {comment.author}:
            news.answered(person, comment)


def resolve(comment: Comment, *, author: User | None, resolved: bool) -> None:
    """Its whole thread."""
    with touching(comment.document):
        first = Comment.objects.filter(pk=comment.reply_to_id or comment.pk).exclude(resolved=resolved)
        if first.update(
            resolved=resolved, withdrawn=False, settled_by=author.username if author else "", settled_at=timezone.now()
        ):
            deed = "resolved a comment" if resolved else "reopened a comment"
            record_on(comment.document, author, deed, clipped(comment.text, 300))


def make_note(comment: Comment, *, author: User | None) -> Note:
    """Of its whole thread, about the passage as it now reads. The thread stays open."""
    with managing(document := comment.document):
        refuse_while_running(document)
        text = version_of(document, document.manager.candidate or document.manager.baseline or 0).text
        thread = next(one for one in threads_of(document, text) if comment in one.comments)
        if note := note_for(document, author=author, thread=thread.value, text=text):
            record_on(document, author, "made a note of a comment", clipped(comment.text, 300))
        return note or document.notes.filter(status=Note.Status.OPEN, text=wording_of(thread.value))[0]


def import_threads(
    version: Version, *, author: User | None, file: WordFile, sent: Stamp | None = None
) -> tuple[int, bool]:
    """Returns how many comments were new, and whether any other changed. The caller holds the document.

    What was resolved or reopened here after the file was `sent` stays as it is.
    """
    document, found = version.document, hunks(file.text, version.text) if file.threads else []
    places = [one.place and followed(one.place, file.text, version.text, found) for one in file.threads]
    given = [replace(one, place=place) for one, place in zip(file.threads, places, strict=True)]
    known = threads_of(document, version.text)
    same, new, changed = same_threads(given, [one.value for one in known]), list[Comment](), False
    for index, thread in enumerate(given):
        if index in same:
            had = known[same[index]]
            first, posts = had.first, same_replies(thread, had.value)
            changed |= _update(had, thread.posts, posts, author)
        else:
            first, posts = _row(version, author, thread.posts[0]), {0: 0}
            if thread.place:
                first.start, first.end = thread.place
                first.quote = version.text[first.start : first.end]
            first.resolved = bool(thread.resolved)
            new.append(first)
        new += [_row(version, author, post, first) for n, post in enumerate(thread.posts) if n not in posts]
        is_stale = first.settled_at and not (sent and first.settled_at.timestamp() <= sent.time)
        if thread.resolved not in (None, first.resolved) and not is_stale:
            settled = {"settled_by": "", "settled_at": timezone.now()}
            changed |= bool(Comment.objects.filter(pk=first.pk).update(resolved=bool(thread.resolved), **settled))
    back = set(same.values())
    went_out = [
        one.first for n, one in enumerate(known) if n not in back and sent and one.first.number <= sent.comments
    ]
    if deleted := [row.pk for row in went_out if row.from_word and not row.withdrawn]:
        Comment.objects.filter(pk__in=deleted).update(
            resolved=True, withdrawn=True, settled_by="", settled_at=timezone.now()
        )
    if new:
        _store(document, new)
        record_on(document, author, f"imported {counted(len(new), 'comments')}")
    return len(new), changed or bool(deleted)


def _update(had: Discussion, posts: Sequence[Post], same: dict[int, int], author: User | None) -> bool:
    """Its author may have edited a comment in Word. The activity log keeps what it said."""
    pairs = [(had.comments[j], posts[i].text) for i, j in same.items() if had.comments[j].from_word]
    edited = [(row, text) for row, text in pairs if row.text.split() != text.split()]
    for row, text in edited:
        record_on(row.document, author, f"imported an edit of {row.who}'s comment", f"It was “{row.text}”.")
        Comment.objects.filter(pk=row.pk).update(text=text)
    return bool(edited)


def _row(version: Version, author: User | None, post: Post, first: Comment | None = None) -> Comment:
    about = {"author": author, "signed": post.author, "created_at": post.date or timezone.now(), "from_word": True}
    return Comment(document=version.document, version=version.number, text=post.text, reply_to=first, **about)


def _store(document: Document, rows: list[Comment]) -> None:
    had = document.comments.count()
    if had + len(rows) > MOST_COMMENTS:
        raise Invalid(f"A document can have {MOST_COMMENTS:,} comments.")
    for number, row in enumerate(rows, had + 1):
        row.number = number
    Comment.objects.bulk_create(rows, batch_size=200)
