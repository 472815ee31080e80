from collections.abc import Sequence
from uuid import UUID

from revisions.engine.base.refusals import Conflict, Invalid, Refusal
from revisions.engine.rubrics.contradictions import refuse_contradictions
from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.rubrics.rubric import Rubric as RubricValue
from revisions.engine.rubrics.rubric_changes import Included, with_included
from revisions.models import Activity, Rubric, RubricEdition, User, Workspace
from revisions.queries.rubrics import all_includers_of, edition_of, included_in, within
from revisions.services.activity import record
from revisions.services.exclusion import exclusively

MOST_INCLUDED = 10


def create_rubric(
    *,
    workspace: Workspace,
    author: User | None,
    content: RubricValue,
    includes: Sequence[Rubric] = (),
    listed: bool = True,
) -> Rubric:
    with exclusively("rubrics", workspace.pk):
        rubric = Rubric.objects.create(workspace=workspace, listed=listed)
        return _save(rubric, author, content, content.criteria, includes)


def create_rubrics(*, workspace: Workspace, author: User | None, contents: Sequence[RubricValue]) -> list[Rubric]:
    """All or none."""
    with exclusively("rubrics", workspace.pk):
        return [create_rubric(workspace=workspace, author=author, content=content) for content in contents]


def edit_rubric(
    rubric: Rubric,
    *,
    author: User | None,
    content: RubricValue,
    includes: Sequence[Rubric] | None = None,
    expected_edition: int | None = None,
) -> Rubric:
    """Without `includes`, it includes what it did. An included criterion that is sent back stays included."""
    with exclusively("rubrics", rubric.workspace_id):
        rubric.refresh_from_db()
        old = rubric.current
        others = included_in(old) if includes is None else includes
        staying = {key for one in old.inclusions if one.id in {str(other.pk) for other in others} for key in one.keys}
        own = [c for c in content.criteria if c.key not in staying or c not in old.value.criteria]
        if expected_edition not in (None, old.number) and _whole(rubric, content, own, others)[0] != old.value:
            raise Conflict(
                f"Someone saved edition {old.number} while you were editing. Save again to replace it with yours."
            )
        return _save(rubric, author, content, own, others)


def add_criteria(rubric: Rubric, *, author: User | None, criteria: Sequence[Criterion]) -> Rubric:
    with exclusively("rubrics", rubric.workspace_id):
        rubric.refresh_from_db()
        old = rubric.current
        return _save(rubric, author, old.value, [*old.own_criteria, *criteria], included_in(old))


def extend_edition(old: RubricEdition, *, author: User | None, criteria: Sequence[Criterion]) -> RubricEdition:
    """A rubric for one document: just this edition, and these criteria. It goes on offering what has changed since."""
    pinned = [(str(old.rubric_id), old.number)] if old.rubric.listed else [(i.id, i.edition) for i in old.inclusions]
    others = [(id, number, RubricEdition.objects.get(rubric=UUID(id), number=number).value) for id, number in pinned]
    content, included = with_included(old.value, [*([] if old.rubric.listed else old.own_criteria), *criteria], others)
    refuse_contradictions(content.criteria)
    with exclusively("rubrics", old.rubric.workspace_id):
        rubric = Rubric.objects.create(workspace_id=old.rubric.workspace_id, listed=False)
        first = _store(rubric, author, content, included)
        _pass_on(rubric, author, old.value.name)
        return first


def restore_edition(rubric: Rubric, *, author: User | None, number: int) -> Rubric:
    """As a new edition. The rubrics that it included come back as they are now."""
    with exclusively("rubrics", rubric.workspace_id):
        rubric.refresh_from_db()
        old = edition_of(rubric, number)
        return _save(rubric, author, old.value, old.own_criteria, included_in(old), f"restored edition {number} of")


def _whole(
    rubric: Rubric, about: RubricValue, own: Sequence[Criterion], includes: Sequence[Rubric]
) -> tuple[RubricValue, list[Included]]:
    if len(includes) > MOST_INCLUDED:
        raise Invalid(f"A rubric can include {MOST_INCLUDED} others.")
    fresh = Rubric.objects.select_related("edition").in_bulk([other.pk for other in includes])
    editions = [fresh[id].current for id in dict.fromkeys(other.pk for other in includes)]
    for edition in editions:
        if str(rubric.pk) in within(edition):
            raise Invalid(f"“{edition.value.name}” is this rubric, or includes it, so it can't be included here.")
    theirs = [criterion for edition in editions for criterion in edition.value.criteria]
    others = [(str(edition.rubric_id), edition.number, edition.value) for edition in editions]
    return with_included(about, [criterion for criterion in own if criterion not in theirs], others)


def _save(
    rubric: Rubric,
    author: User | None,
    about: RubricValue,
    own: Sequence[Criterion],
    includes: Sequence[Rubric],
    deed: str = "",
) -> Rubric:
    before = rubric.edition_id
    _add_edition(rubric, author, about, own, includes, deed)
    for includer in all_includers_of(rubric) if before not in (None, rubric.edition_id) else ():
        _pass_on(includer, author, about.name)
    return rubric


def _add_edition(
    rubric: Rubric,
    author: User | None,
    about: RubricValue,
    own: Sequence[Criterion],
    includes: Sequence[Rubric],
    deed: str,
) -> None:
    content, included = _whole(rubric, about, own, includes)
    refuse_contradictions(content.criteria)
    old = rubric.edition
    if old and old.value == content and [(i.id, i.keys) for i in old.inclusions] == [(i.id, i.keys) for i in included]:
        return
    number = _store(rubric, author, content, included).number
    if rubric.listed:
        deed = deed or (f"saved edition {number} of" if old else "added")
        record(rubric.workspace, author, Activity.Kind.GUIDANCE, f"{deed} the rubric “{content.name}”")


def _store(rubric: Rubric, author: User | None, content: RubricValue, included: Sequence[Included]) -> RubricEdition:
    number = rubric.edition.number + 1 if rubric.edition else 1
    stored = {"content": content.model_dump(mode="json"), "included": [one.model_dump() for one in included]}
    rubric.edition = RubricEdition.objects.create(rubric=rubric, number=number, author=author, **stored)
    rubric.save(update_fields=["edition"])
    return rubric.edition


def _pass_on(rubric: Rubric, author: User | None, changed: str) -> None:
    old = rubric.current
    try:
        _add_edition(rubric, author, old.value, old.own_criteria, included_in(old), f"passed “{changed}” on to")
    except Refusal as refusal:
        # One that is out of use, or a single document's, mustn't hold up a rubric that everybody shares.
        if rubric.listed and not rubric.archived:
            raise Invalid(f"“{old.value.name}” includes this rubric. There: {refusal}", code=refusal.code) from None


def copy_rubric(rubric: Rubric, *, author: User | None) -> Rubric:
    old = rubric.current
    renamed = old.value.model_copy(update={"name": f"{old.value.name[:190]} (copy)"})
    with exclusively("rubrics", rubric.workspace_id):
        copy = Rubric.objects.create(workspace=rubric.workspace)
        return _save(copy, author, renamed, old.own_criteria, included_in(old))


def archive_rubric(rubric: Rubric, *, author: User | None, archived: bool) -> None:
    with exclusively("rubrics", rubric.workspace_id):
        if Rubric.objects.filter(pk=rubric.pk).exclude(archived=archived).update(archived=archived):
            deed = f"{'archived' if archived else 'restored'} the rubric “{rubric.current.value.name}”"
            record(rubric.workspace, author, Activity.Kind.GUIDANCE, deed)
