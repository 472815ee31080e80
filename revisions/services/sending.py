"""A version that an assistant in another tool sends. It is a model's text, which nobody has read yet."""

from collections import Counter
from contextlib import suppress

from revisions.engine.base.phrasing import clipped, listed, quoted
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.text.bounds import locked
from revisions.models import Document, User, Version
from revisions.queries.control import locks_of
from revisions.queries.documents import version_of
from revisions.queries.runs import refuse_while_running
from revisions.services.candidates import check, store
from revisions.services.jobs import RunOptions
from revisions.services.manager import managing
from revisions.services.runs import start_run


def valid_sender(name: str) -> str:
    return " ".join(valid_remark(name, "sender", most=60).split())


def send_version(
    document: Document, *, author: User | None, parent: int, text: str, sender: str, reason: str, queued: bool
) -> Version:
    """As the candidate, with a run that judges it if one can start. It never displaces what its sender hasn't seen."""
    name = valid_sender(sender)
    reason = " ".join(valid_remark(reason, "reason", required=False).split())
    source, seen = version_of(document, parent), document.manager.position
    if parent != (latest := seen.candidate or seen.baseline):
        raise Conflict(f"The latest text is v{latest}. Read that one, and make your changes to it.")
    if valid_text(text, "text") == source.text:
        raise Invalid(f"The text is the same as v{parent}, so there is nothing to propose.")
    locks = locks_of(document)
    had, has = (Counter(wording for _, wording in locked(locks, one)) for one in (source.text, text))
    if lost := had - has:
        raise Invalid(f"A person has locked {listed(map(quoted, lost))}. Keep that word for word.")
    checked = check(document, source, text, "sent")
    with managing(document):
        document.manager.position.expect(seen.state)
        refuse_while_running(document)
        summary = f"proposed by {name}{f': {clipped(reason, 200)}' if reason else ''}"
        version = store(document, checked, author, summary, "had an assistant propose v{}", sender=name)
        with suppress(Invalid):  # With no model, or past a limit, it has code's checks and waits to be assessed.
            start_run(document, author=author, options=RunOptions(rounds=0), queued=queued)
        return version
