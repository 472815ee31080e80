from django.db import transaction
from django.db.models import F

from revisions.engine.contradictions import refuse_contradictions
from revisions.engine.refusals import Conflict
from revisions.engine.rubric import Rubric as RubricValue
from revisions.models import Activity, Rubric, RubricEdition, User, Workspace
from revisions.services.activity import record


@transaction.atomic
def create_rubric(*, workspace: Workspace, author: User | None, content: RubricValue, listed: bool = True) -> Rubric:
    refuse_contradictions(content.criteria)
    return _add_edition(Rubric.objects.create(workspace=workspace, listed=listed), author, content, 1)


@transaction.atomic
def edit_rubric(
    rubric: Rubric, *, author: User | None, content: RubricValue, expected_edition: int | None = None
) -> Rubric:
    refuse_contradictions(content.criteria)
    Rubric.objects.filter(pk=rubric.pk).update(listed=F("listed"))  # Locks the row.
    rubric.refresh_from_db()
    if rubric.edition and rubric.edition.value == content:
        return rubric
    number = rubric.edition.number if rubric.edition else 0
    if expected_edition not in (None, number):
        raise Conflict(f"Someone saved edition {number} while you were editing. Save again to replace it with yours.")
    return _add_edition(rubric, author, content, number + 1)


def _add_edition(rubric: Rubric, author: User | None, content: RubricValue, number: int) -> Rubric:
    stored = content.model_dump(mode="json")
    rubric.edition = RubricEdition.objects.create(rubric=rubric, number=number, content=stored, author=author)
    rubric.save(update_fields=["edition"])
    if rubric.listed:
        deed = f"saved edition {number} of" if number > 1 else "added"
        record(rubric.workspace, author, Activity.Kind.GUIDANCE, f"{deed} the rubric “{content.name}”")
    return rubric


def copy_rubric(rubric: Rubric, *, author: User | None) -> Rubric:
    content = rubric.current.value
    renamed = content.model_copy(update={"name": f"{content.name[:190]} (copy)"})
    return create_rubric(workspace=rubric.workspace, author=author, content=renamed)


@transaction.atomic
def archive_rubric(rubric: Rubric, *, author: User | None, archived: bool) -> None:
    if Rubric.objects.filter(pk=rubric.pk).exclude(archived=archived).update(archived=archived):
        deed = f"{'archived' if archived else 'restored'} the rubric “{rubric.current.value.name}”"
        record(rubric.workspace, author, Activity.Kind.GUIDANCE, deed)
