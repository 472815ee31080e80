"""What differs between two editions of a rubric, and how a rubric takes in the criteria of others."""

from collections.abc import Iterator, Sequence
from typing import Literal

from revisions.engine.base.values import Value
from revisions.engine.rubrics.rubric import Criterion, Rubric, build_rubric


class RubricChange(Value):
    change: Literal["added", "removed", "changed"]
    criterion: str
    """Empty for a change to the rubric as a whole."""
    part: str = ""
    old: str = ""
    new: str = ""


class Included(Value):
    """Another rubric, as this edition took it in."""

    id: str
    name: str
    edition: int
    keys: tuple[str, ...]
    overridden: tuple[str, ...] = ()
    """The names of its criteria that were left out, for another of the same name."""


def rubric_changes(old: Rubric, new: Rubric) -> Iterator[RubricChange]:
    had, has = ({criterion.key: criterion for criterion in rubric.criteria} for rubric in (old, new))
    orders = (", ".join(has[key].name for key in keys if key in had and key in has) for keys in (had, has))
    whole = {"name": (old.name, new.name), "description": (old.description, new.description), "order": tuple(orders)}
    for part, (was, now) in whole.items():
        if was != now:
            yield RubricChange(change="changed", criterion="", part=part, old=was, new=now)
    for key, criterion in has.items():
        if key not in had:
            yield RubricChange(change="added", criterion=criterion.name, new=_in_brief(criterion))
            continue
        for (part, was), now in zip(_parts(had[key]).items(), _parts(criterion).values(), strict=True):
            if was != now:
                yield RubricChange(change="changed", criterion=criterion.name, part=part, old=was, new=now)
    yield from (
        RubricChange(change="removed", criterion=c.name, old=_in_brief(c)) for c in had.values() if c.key not in has
    )


def _parts(criterion: Criterion) -> dict[str, str]:
    return {
        "name": criterion.name,
        "description": criterion.description,
        "check": criterion.check.describe() if criterion.check else "a model judges",
        "must-have": "yes" if criterion.must else "no",
        "weight": f"{criterion.weight:.10g}",
        "levels": "; ".join(f"{level.name}: {level.description}" for level in criterion.levels),
    }


def _in_brief(criterion: Criterion) -> str:
    return criterion.check.describe() if criterion.check else criterion.description


def with_included(
    about: Rubric, own: Sequence[Criterion], others: Sequence[tuple[str, int, Rubric]]
) -> tuple[Rubric, list[Included]]:
    """`others` are ids, editions and contents. Of two criteria with one name, the rubric's own or the first wins."""
    criteria, included = list(own), []
    for id, edition, other in others:
        keys, overridden = [], []
        for criterion in other.criteria:
            if all(criterion.name.casefold() != taken.name.casefold() for taken in criteria):
                clashes = any(criterion.key == taken.key for taken in criteria)
                keys.append(f"{criterion.key[:50]}-{id[:8]}" if clashes else criterion.key)
                criteria.append(criterion.model_copy(update={"key": keys[-1]}))
            elif criterion not in criteria:
                overridden.append(criterion.name)
        included.append(
            Included(id=id, name=other.name, edition=edition, keys=tuple(keys), overridden=tuple(overridden))
        )
    return build_rubric({"name": about.name, "description": about.description, "criteria": criteria}), included
