from collections.abc import Iterator
from graphlib import TopologicalSorter
from itertools import pairwise

from django.db.models import QuerySet

from revisions.engine.base.refusals import NotFound
from revisions.engine.rubrics.rubric_changes import RubricChange, rubric_changes
from revisions.models import Rubric, RubricEdition, Workspace


def saved_rubrics(workspace: Workspace) -> QuerySet[Rubric]:
    return workspace.rubrics.filter(listed=True).select_related("edition").order_by("created_at")


def edition_of(rubric: Rubric, number: int) -> RubricEdition:
    if not (edition := rubric.editions.filter(number=number).first()):
        raise NotFound(f"This rubric has no edition {number}.")
    return edition


def included_in(edition: RubricEdition) -> list[Rubric]:
    found = {
        str(r.pk): r
        for r in Rubric.objects.filter(pk__in=[one.id for one in edition.inclusions]).select_related("edition")
    }
    return [found[one.id] for one in edition.inclusions]


def all_includers_of(rubric: Rubric) -> list[Rubric]:
    """At any depth, each after all of these that it includes."""
    found, unread = dict[Rubric, set[Rubric]](), [rubric]
    while unread:
        for includer in _includers_of(included := unread.pop()):
            if includer not in found:
                unread.append(includer)
            found.setdefault(includer, set()).add(included)
    return [one for one in TopologicalSorter(found).static_order() if one != rubric]


def _includers_of(rubric: Rubric) -> list[Rubric]:
    likely = Rubric.objects.filter(workspace=rubric.workspace_id, edition__included__icontains=str(rubric.pk))
    return [r for r in likely.select_related("edition") if str(rubric.pk) in {one.id for one in r.current.inclusions}]


def within(edition: RubricEdition) -> set[str]:
    """The ids of its rubric, and of all that it includes, at any depth."""
    found, unread = {str(edition.rubric_id)}, [edition]
    while unread:
        fresh = [rubric for rubric in included_in(unread.pop()) if str(rubric.pk) not in found]
        found |= {str(rubric.pk) for rubric in fresh}
        unread += [rubric.current for rubric in fresh]
    return found


def history_of(editions: list[RubricEdition]) -> Iterator[tuple[RubricEdition, list[RubricChange]]]:
    """Each of some consecutive editions, newest first, with what it changed."""
    for edition in editions[-1:]:
        before = edition.rubric.editions.filter(number=edition.number - 1).first()
        for new, old in pairwise([*editions, before]):
            assert new
            yield new, list(rubric_changes(old.value, new.value)) if old else []
