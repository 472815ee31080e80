"""Rubrics and their criteria."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import Field, StringConstraints, ValidationError, field_validator, model_validator

from revisions.engine.base.refusals import Invalid, problems
from revisions.engine.base.values import MAX_CRITERIA, UNSTORABLE, Value
from revisions.engine.rubrics.checks import KINDS, AnyCheck
from revisions.engine.rubrics.checks.base import Number

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]
Origin = Literal["rubric", "note", "standing", "guard"]

MOST_LEVELS = 10


class Level(Value):
    name: Name
    description: Description


class Criterion(Value):
    key: str = ""
    """Survives renaming. Criteria that the workbench adds have their origin in it, as in "note:2"."""
    name: Name
    description: Description = ""
    must: bool = False
    weight: Annotated[Number, Field(gt=0, le=1_000_000, allow_inf_nan=False)] = 1
    levels: tuple[Level, ...] = Field(default=(), max_length=MOST_LEVELS)
    check: Annotated[AnyCheck, Field(discriminator="kind")] | None = None

    @property
    def wording(self) -> str:
        """What a model is told."""
        if self.check and self.check.kind == "matches":  # A pattern alone tells a small model nothing.
            return f"{self.description or self.name} ({self.check.describe()})"
        if self.check:
            return self.check.describe()
        levels = "".join(f" [{level.name}: {level.description}]" for level in self.levels)
        return self.name + (f": {self.description}" if self.description else "") + levels


def origin_of(key: str) -> Origin:
    origins: dict[str, Origin] = {"note": "note", "standing": "standing", "guard": "guard"}
    return origins[key.partition(":")[0]] if ":" in key else "rubric"


class Rubric(Value):
    name: Annotated[Name, StringConstraints(max_length=200)] = "Criteria"
    description: Description = ""
    criteria: tuple[Criterion, ...]

    @field_validator("criteria", mode="before")
    @classmethod
    def _within_limits(cls, criteria: Any) -> Any:
        if isinstance(criteria, list | tuple):
            refuse_unless_few_enough(len(criteria), ValueError)
            if not criteria:
                raise ValueError("Give at least one criterion")
        return criteria

    @field_validator("criteria")
    @classmethod
    def _keyed(cls, criteria: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
        if name := _repeated(criterion.name.casefold() for criterion in criteria):
            raise ValueError(f"Two criteria are called '{name}'; names must be unique")
        given = [criterion.key for criterion in criteria if criterion.key]
        if key := _repeated(given) or next((key for key in given if not regex.fullmatch(r"[\w-]{1,60}", key)), None):
            raise ValueError(f"The key '{key}' should be unique, and at most 60 letters, digits, - or _")
        taken = set(given)
        return tuple(c if c.key else c.model_copy(update={"key": _new_key(c.name, taken)}) for c in criteria)

    @model_validator(mode="after")
    def _storable(self) -> Self:
        dumped = json.dumps(self.model_dump(), ensure_ascii=False, allow_nan=False, default=str)
        if UNSTORABLE.search(dumped) or regex.search(r"(?<!\\)(?:\\\\)*\\u0000", dumped):
            raise ValueError("The rubric holds a NUL or a broken character")
        return self


def refuse_unless_few_enough(number: int, error: type[Exception] = Invalid) -> None:
    if number > MAX_CRITERIA:
        raise error(f"There are {number:,} criteria; the limit is {MAX_CRITERIA}")


def _repeated(items: Iterable[str]) -> str | None:
    seen = set()
    for item in items:
        if item in seen:
            return item
        seen.add(item)
    return None


def _new_key(name: str, taken: set[str]) -> str:
    stem = "_".join(regex.findall(r"\w+", name.casefold())[:5])[:40] or "criterion"
    key = next(key for n in range(1, len(taken) + 2) if (key := stem if n == 1 else f"{stem}_{n}") not in taken)
    taken.add(key)
    return key


def build_rubric(data: object, lines: Mapping[tuple[int | str, ...], int] | None = None) -> Rubric:
    """A valid rubric, or a refusal that names the field and, given a file's `lines`, its line."""
    try:
        return Rubric.model_validate(data)
    except ValidationError as error:
        location, message = problems(error)[0]
        path = tuple(part for part in location if part not in KINDS)
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
        known = [lines[path[:n]] for n in range(len(path) + 1) if lines and path[:n] in lines]
        where = ", ".join(filter(None, [f"Line {known[-1]}" if known else "", field])) or "The rubric"
        raise Invalid(f"{where}: {message}.", code="invalid_rubric") from None
    except UnicodeEncodeError:  # pydantic can't word a complaint that quotes one.
        raise Invalid("The rubric holds a broken character.", code="invalid_rubric") from None
