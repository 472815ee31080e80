"""Two texts that were written anywhere, as a document whose candidate is compared and never revised."""

from django.db import transaction

from revisions.engine.base.phrasing import clipped, counted
from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import valid_text
from revisions.engine.rubrics.rubric import Criterion, Rubric
from revisions.engine.text import prose
from revisions.models import Document, Run, User, Workspace
from revisions.queries.documents import version_of
from revisions.services.candidates import check, store
from revisions.services.documents import Criteria, create_document
from revisions.services.jobs import RunOptions
from revisions.services.manager import managing
from revisions.services.runs import models_or_refusal, start_run

TASK = "Improve the text, and keep its meaning."
RUBRIC = Rubric(criteria=(Criterion(name="Clear"), Criterion(name="Correct spelling and grammar")))


def refuse_unless_comparable(old: str, new: str) -> None:
    if valid_text(old, "old text") == valid_text(new, "new text"):
        raise Invalid("The two texts are the same, so there is nothing to compare.")
    models_or_refusal()


@transaction.atomic
def compare_texts(
    *,
    workspace: Workspace,
    author: User | None,
    old: str,
    new: str,
    task: str = "",
    criteria: Criteria | None = None,
    title: str = "",
    queued: bool = True,
    sender: str = "",
) -> tuple[Document, Run]:
    """The old text is v1 and the new one v2."""
    refuse_unless_comparable(old, new)
    title = title or f"Compared: {clipped(prose.plain(old[:500]), 50)}"
    document = create_document(
        workspace=workspace,
        author=author,
        task=task.strip() or TASK,
        criteria=criteria or RUBRIC,
        title=title,
        draft=old,
        sender=sender,
    )
    checked = check(document, version_of(document, 1), new, "sent" if sender else "elsewhere")
    with managing(document):
        summary = f"written elsewhere, {counted(prose.word_count(new), 'words')}"
        store(document, checked, author, summary, "brought v{} to compare", sender=sender)
        return document, start_run(document, author=author, options=RunOptions(rounds=0), queued=queued)
