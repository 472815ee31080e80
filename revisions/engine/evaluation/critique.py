"""One version against one edition: code's verdicts, and the critic's once its quotations have been looked up."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Version
from revisions.engine.rubrics.checks.base import Status
from revisions.engine.rubrics.rubric import Criterion, Origin, origin_of
from revisions.engine.text import prose

FindingKind = Literal["wording", "missing", "evidence"]


class Finding(Value):
    kind: FindingKind
    problem: str
    quote: str = ""
    start: int | None = None
    end: int | None = None
    verified: bool = True
    dismissed: bool = False

    @property
    def place(self) -> prose.Span | None:
        return None if self.start is None or self.end is None else prose.Span(self.start, self.end)

    def moved(self, by: int) -> "Finding":
        place = self.place
        return self.model_copy(update={"start": place.start + by, "end": place.end + by}) if place else self


class Row(Value):
    """What a critique and a comparison both say of a criterion, as it stood at the time."""

    key: str
    criterion: str
    must: bool
    weight: float
    checked: bool
    detail: str
    overruled_by: str = ""
    """The person whose verdict this is."""

    @property
    def origin(self) -> Origin:
        return origin_of(self.key)


def row_fields(criterion: Criterion) -> dict[str, object]:
    fields = {"key": criterion.key, "criterion": criterion.name, "must": criterion.must, "weight": criterion.weight}
    return {**fields, "checked": criterion.check is not None}


class Result(Row):
    status: Status
    measure: str = ""
    findings: tuple[Finding, ...] = ()
    partial: bool = False
    """Some passage of a long text got no verdict."""

    @classmethod
    def of(cls, criterion: Criterion, status: Status, detail: str, **more: object) -> "Result":
        return cls.model_validate({**row_fields(criterion), "status": status, "detail": detail, **more})

    @property
    def counts(self) -> bool:
        return self.must or self.origin != "standing" or self.status != "unknown"


class Critique(Value):
    edition: int
    results: tuple[Result, ...]
    model: str = ""
    """Empty when only code has looked."""

    def result(self, key: str) -> Result | None:
        return next((result for result in self.results if result.key == key), None)

    def with_results(self, results: Iterable[Result]) -> "Critique":
        given = {result.key: result for result in results}
        return self.model_copy(update={"results": tuple(given.get(result.key, result) for result in self.results)})

    def with_only_the_notes(self, keys: Collection[str]) -> "Critique":
        return self.model_copy(
            update={"results": tuple(r for r in self.results if r.origin != "note" or r.key in keys)}
        )

    def must_haves(self, *statuses: Status) -> list[Result]:
        return [result for result in self.results if result.must and result.status in statuses]

    @property
    def checks_pass(self) -> bool:
        return all(result.status == "pass" for result in self.results if result.checked)


def run_checks(criteria: Sequence[Criterion], text: str, own: str | None) -> list[Result]:
    results = []
    for criterion in criteria:
        if criterion.check:
            outcome = criterion.check.run(text, own)
            problem = f"It breaks the rule: {criterion.check.describe()}."
            findings = [
                Finding(kind="wording", problem=problem, quote=text[start:end], start=start, end=end)
                for start, end in outcome.spans
            ]
            results.append(
                Result.of(criterion, outcome.status, outcome.detail, measure=outcome.measure, findings=findings)
            )
    return results


def in_order(criteria: Sequence[Criterion], results: Iterable[Result], why_unknown: str) -> tuple[Result, ...]:
    given = {result.key: result for result in results}
    return tuple(given.get(c.key) or Result.of(c, "unknown", why_unknown) for c in criteria)


def verified_finding(kind: FindingKind, quote: str, problem: str, text: str) -> Finding:
    """Something missing has nothing to quote. Any other finding stands only if its quotation is in the text."""
    quote = quote.strip()
    if not quote:
        return Finding(kind=kind, problem=problem, verified=kind == "missing" and bool(problem.strip()))
    for form in (quote[:2000], quote[:2000].strip("\"'“”‘’.… ")):
        for start, end in prose.find_phrase(form, text)[:1] if form.strip(".,") else ():
            return Finding(kind=kind, problem=problem, quote=text[start:end], start=start, end=end)
    return Finding(kind=kind, problem=problem, quote=quote, verified=False)


@dataclass(frozen=True)
class Critiqued:
    version: Version
    critique: Critique
