"""What every check has: a description, a verdict, and perhaps an edit that needs no model."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from revisions.engine.base.phrasing import counted
from revisions.engine.base.values import Value
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit

MOST_SPANS = 20


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("This should be a number")
    return value


Number = Annotated[float, BeforeValidator(_no_boolean)]
Amount = Annotated[int, Field(ge=0, le=10**9), BeforeValidator(_no_boolean)]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Phrases = Annotated[tuple[Phrase, ...], Field(min_length=1, max_length=500)]
Status = Literal["pass", "fail", "unknown"]


class Outcome(Value):
    detail: str
    misses: dict[str, float] = {}
    """How far off each part is. Parts are compared one by one, so a gain can't hide a loss."""
    spans: tuple[prose.Span, ...] = ()
    measure: str = ""
    undecided: bool = False

    @property
    def status(self) -> Status:
        return "unknown" if self.undecided else "fail" if self.misses else "pass"


class Check(Value):
    """The editor labels a field with its `title`, and shows its first example in an empty box."""

    kind: str
    labels: ClassVar[dict[str, str]] = {}
    """For the editor, where a kind's name says too little."""

    throughout: ClassVar[tuple[str, ...]] = ()
    """Its kinds whose failure is in every part of a text, as a length is and a missing heading isn't."""
    shaping: ClassVar[tuple[str, ...]] = ()
    """Its kinds that fix the shape of the whole text, which therefore can't be written section by section."""

    def describe(self) -> str:
        raise NotImplementedError

    def run(self, text: str, own: str | None) -> Outcome:
        """`own` is the person's own draft, or None where there is no telling."""
        raise NotImplementedError

    def correct(self, text: str) -> list[Edit]:
        """For a text that fails: the edits that have exactly one right answer, if any."""
        return []

    def tidy(self, text: str) -> list[Edit]:
        """Likewise for a text that a model wrote to this very check. A person may have meant what looks like a slip."""
        return self.correct(text)


class Ranged(Check):
    min: Amount | None = Field(default=None, title="At least")
    max: Amount | None = Field(default=None, title="At most")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("Give a min, a max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"The min ({self.min}) is above the max ({self.max})")
        return self

    def distance(self, number: int) -> int:
        return max((self.min or 0) - number, 0 if self.max is None else number - self.max, 0)

    def outcome(self, number: int, plural: str, places: list[prose.Span] | None = None) -> Outcome:
        """`places` are where the counted things stand. Those past the max are at fault."""
        has = f"It has {counted(number, plural)}"
        if not (off := self.distance(number)):
            return Outcome(detail=f"{has}.", measure=f"{number:,}")
        way = "few" if number < (self.min or 0) else "many"
        detail = f"{has}, {off:,} too {way}; it should have {self.bounds(plural)}."
        detail = f"{has}; it should have none." if self.max == 0 else detail
        surplus = tuple((places or [])[self.max :][:MOST_SPANS]) if way == "many" else ()
        return Outcome(detail=detail, misses={plural: off}, spans=surplus, measure=f"{number:,}")

    def bounds(self, plural: str) -> str:
        if self.max is None:
            return f"at least {counted(self.min or 0, plural)}"
        if not self.max:
            return f"no {plural}"
        if self.min == self.max:
            return f"exactly {counted(self.max, plural)}"
        return f"{self.min:,} to {counted(self.max, plural)}" if self.min else f"at most {counted(self.max, plural)}"


class Occurring(Ranged):
    min: Amount | None = 1

    @model_validator(mode="before")
    @classmethod
    def _max_of_zero_means_never(cls, data: Any) -> Any:
        return {"min": 0, **data} if isinstance(data, dict) and data.get("max") in (0, "0") else data

    def how_often(self) -> str:
        return "" if (self.min, self.max) == (1, None) else f" {self.bounds('times')}"
