from collections.abc import Mapping, Sequence

from django.db import transaction

from revisions.engine.base.phrasing import clipped, quoted
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.evaluation.critique import Result, run_checks
from revisions.engine.language.detection import code_for, detect
from revisions.engine.rubrics.jobs import common_jobs
from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.rubrics.rubric import Rubric as RubricValue
from revisions.engine.text import prose
from revisions.models import Batch, Document, Edition, Manager, Original, Rubric, RubricEdition, User, Workspace
from revisions.queries.documents import brief_of
from revisions.queries.runs import refuse_while_running
from revisions.services.activity import record_on
from revisions.services.comments import import_threads
from revisions.services.indexing import index_title_and_task
from revisions.services.jobs import RunOptions
from revisions.services.manager import managing, move
from revisions.services.originals import give_original, read_again
from revisions.services.rubrics import create_rubric, edit_rubric, extend_edition
from revisions.services.runs import start_run
from revisions.services.versions import add_own_draft, write_version

# A saved rubric, one edition of it, or criteria for this document alone.
Criteria = Rubric | RubricEdition | RubricValue


def create_document(
    *,
    workspace: Workspace,
    author: User | None,
    task: str,
    criteria: Criteria,
    title: str = "",
    material: str = "",
    draft: str = "",
    file: Original | None = None,
    language: str = "",
    run: RunOptions | None = None,
    next_run: Mapping[str, object] | None = None,
    checked: list[Result] | None = None,
    sender: str = "",
    queued: bool = True,
) -> Document:
    """All or nothing: a run that can't start leaves no document behind. `checked` is the draft's, if it is known.

    A `file`'s text is v1. A `draft` that differs from a Word file's is then v2, so that no edit goes untracked.
    """
    read, edited = read_again(file) if file else None, ""
    if file and read:
        draft, edited = (file.text, draft) if read.word else (draft or file.text, "")
        valid_text(draft, f"text of {file.name}")
    valid_text(task, "task")
    valid_text(material, "list of facts", required=False)
    valid_text(draft, "draft", required=False)
    title = valid_remark(title, "title", required=False, most=200) or _title(task, draft)
    # Checks can be slow on a long text, and on SQLite a transaction holds up every other writer.
    edition = criteria.current if isinstance(criteria, Rubric) else criteria
    rubric = edition.value if isinstance(edition, RubricEdition) else edition
    if checked is None and draft.strip():
        checked = run_checks(rubric.criteria, draft, draft)
    about = {"title": title, "next_run": next_run or {}, "detected_language": detect(draft.strip() or task)}
    with transaction.atomic():
        document = Document.objects.create(workspace=workspace, author=author, **about)
        Manager.objects.create(document=document)
        with managing(document):
            _add_edition(document, author, task, material, _code(language), _rubric_edition(document, author, criteria))
            record_on(document, author, "created the document")
            if checked is not None:
                first = add_own_draft(document, author=author, text=draft, checked=checked, sender=sender)
                if file and read and read.word:
                    give_original([first], author=author, name=file.name, file=read, kept=file)
                    import_threads(first, author=author, file=read.word)
            if edited.strip() and edited.strip() != draft.strip():
                write_version(document, author=author, text=edited, parent=1)
            if run:
                start_run(document, author=author, options=run, queued=queued)
    return document


def change_document(
    document: Document,
    *,
    author: User | None,
    title: str | None = None,
    task: str | None = None,
    material: str | None = None,
    language: str | None = None,
    criteria: Criteria | None = None,
    since: int | None = None,
    seen: int | None = None,
) -> None:
    """Anything but a new title makes a new edition.

    A form sends every part. One that is as in edition `since` wasn't touched, so a colleague's change to it stays.
    A part that both have changed is refused, unless the colleague's edition has been `seen`.
    """
    with managing(document):
        old = document.current
        if opened := document.editions.filter(number=since or 0).first():
            rows = criteria.criteria if isinstance(criteria, RubricValue) else criteria
            mine = {"task": task, "list of facts": material, "language": language, "rubric": rows}
            touched = {name for name, part in _parts(opened).items() if mine[name] not in (part, None)}
            if seen != old.number:
                _refuse_overlap(opened, old, {name: mine[name] for name in touched})
            task, material = task if "task" in touched else None, material if "list of facts" in touched else None
            criteria = criteria if "rubric" in touched else None
            language = language if "language" in touched else None
        task = old.task if task is None else valid_text(task, "task")
        material = old.material if material is None else valid_text(material, "list of facts", required=False)
        rubric = old.rubric if criteria is None else _rubric_edition(document, author, criteria)
        language = old.language if language is None else _code(language)
        if (task, material, language, rubric) != (old.task, old.material, old.language, old.rubric):
            refuse_while_running(document)
            _add_edition(document, author, task, material, language, rubric)
            move(document, document.manager.position.with_new_edition())
            if (task, material, language) != (old.task, old.material, old.language):
                _look_for_sources_again(document)
            record_on(document, author, "changed the task or criteria")
        if title is not None and (title := valid_remark(title, "title", most=200)) != document.title:
            record_on(document, author, "renamed the document", f"It was “{document.title}”.")
            document.title = title
            document.save(update_fields=["title"])
            index_title_and_task(document)


def add_own_criteria(document: Document, *, author: User | None, criteria: Sequence[Criterion]) -> None:
    """For this document alone. A saved rubric stays as it is, and the document goes on following it."""
    with managing(document):
        extended = extend_edition(document.current.rubric, author=author, criteria=criteria)
        change_document(document, author=author, criteria=extended)


def update_rubric(document: Document, *, author: User | None, critique: bool = False) -> None:
    """Moves to the rubric's newest edition. Results under earlier ones stay as they were."""
    with managing(document):
        change_document(document, author=author, criteria=document.current.rubric.rubric)
        if critique and document.manager.baseline:
            start_run(document, author=author, options=RunOptions(rounds=0))


def _title(task: str, draft: str) -> str:
    opening = draft.lstrip().partition("\n")[0][:500]
    headline = prose.plain(opening).strip() if opening.startswith("# ") else ""
    # A common job's task is the same for every text.
    if job := next((job for job in common_jobs().values() if draft.strip() and job.task.strip() == task.strip()), None):
        headline = headline or f"{job.name}: {clipped(prose.plain(draft.lstrip()[:300]), 50)}"
    return clipped(headline or task.strip().splitlines()[0], 70)


def _parts(edition: Edition) -> dict[str, object]:
    texts = {"task": edition.task, "list of facts": edition.material, "language": edition.language}
    return {**texts, "rubric": edition.rubric.value.criteria}


def _code(language: str) -> str:
    """Empty has it detected."""
    return code_for(language) if language.strip() else ""


def _refuse_overlap(opened: Edition, current: Edition, mine: Mapping[str, object]) -> None:
    for name, theirs in _parts(current).items():
        if name in mine and theirs not in (mine[name], _parts(opened)[name]):
            who = current.author.username if current.author else "Someone"
            to = f" to {quoted(theirs, 400)}" if isinstance(theirs, str) else ""
            raise Conflict(f"{who} changed the {name}{to} while you were editing. Save again to replace it with yours.")


def _add_edition(
    document: Document, author: User | None, task: str, material: str, language: str, rubric: RubricEdition
) -> None:
    number = document.edition.number + 1 if document.edition else 1
    fields = {"task": task, "material": material, "language": language, "rubric": rubric, "author": author}
    document.edition = Edition.objects.create(document=document, number=number, **fields)
    document.save(update_fields=["edition"])
    index_title_and_task(document, first=number == 1)


def _look_for_sources_again(document: Document) -> None:
    for version in document.versions.filter(number__in=[document.manager.baseline, document.manager.candidate]):
        version.unsourced = brief_of(document, version.number).makes_something_up(version.text)
        version.save(update_fields=["unsourced"])


def _rubric_edition(document: Document, author: User | None, criteria: Criteria) -> RubricEdition:
    old = document.edition.rubric if document.edition else None
    if isinstance(criteria, RubricEdition):
        return criteria
    if isinstance(criteria, Rubric):
        if criteria.archived and not (old and old.rubric == criteria):
            raise Invalid("That rubric is archived. Restore it, or choose another.")
        return criteria.current
    if old and old.value.criteria == criteria.criteria:
        return old
    if old and not old.rubric.listed and not Batch.objects.filter(rubric__rubric=old.rubric).exists():
        whole = all(c in criteria.criteria or c in old.own_criteria for c in old.value.criteria)
        return edit_rubric(old.rubric, author=author, content=criteria, includes=None if whole else ()).current
    # Changing one document's criteria never changes a saved rubric that others use.
    # While all of that one's criteria are still there, the document goes on following it, and its preferences.
    follows = old and old.rubric.listed and all(c in criteria.criteria for c in old.rubric.current.value.criteria)
    includes = [old.rubric] if old and follows else []
    return create_rubric(
        workspace=document.workspace, author=author, content=criteria, includes=includes, listed=False
    ).current
