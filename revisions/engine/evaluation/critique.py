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
# Grades.
PASS, GOOD, BEST = 3, 4, 5


class Finding(Value):
    kind: FindingKind
    problem: str
    quote: str = ""
    start: int | None = None
    end: int | None = None
    replacement: str | None = None
    """For the quotation, where a few words would mend it."""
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
    score: int | None = None
    """The critic's grade, from 1 to 5."""
    reason: str = ""
    """In the critic's own words."""
    findings: tuple[Finding, ...] = ()
    partial: bool = False
    """Some passage of a long text got no verdict."""

    @classmethod
    def of(cls, criterion: Criterion, status: Status, detail: str, **more: object) -> "Result":
        return cls.model_validate({**row_fields(criterion), "status": status, "detail": detail, **more})

    @property
    def standing_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verified and not finding.dismissed]

    @property
    def is_weak(self) -> bool:
        return self.status == "fail" or (self.score or BEST) < GOOD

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


def quotations_in(text: str, quote: str) -> list[prose.Span]:
    """Where a model's quotation stands, also if it added quotation marks or an ellipsis."""
    for form in (quote := quote.strip()[:2000], quote.strip("\"'“”‘’.… ")):
        if form.strip(".,") and (found := prose.find_phrase(form, text)):
            return [place for place in found if text[slice(*place)] == form] or found
    return []


def verified_finding(kind: FindingKind, quote: str, problem: str, text: str, replacement: str = "") -> Finding:
    """Something missing has nothing to quote. Any other finding stands only if its quotation is in the text."""
    if not (place := next(iter(quotations_in(text, quote)), None)):
        is_a_lack = not quote.strip() and kind == "missing" and bool(problem.strip())
        return Finding(kind=kind, problem=problem, quote=quote.strip(), verified=is_a_lack)
    words = text[slice(*place)]
    # What stood around the quotation but not in the text would be doubled by a replacement.
    mend = replacement if replacement not in ("", words) and prose.folded(quote) == prose.folded(words) else None
    if words.strip() == text.strip() and len(prose.sentences(text)) > 1:
        mend = None  # A small model quotes everything, and "replaces" it with a remark such as "None needed".
    return Finding(kind=kind, problem=problem, quote=words, start=place.start, end=place.end, replacement=mend)


@dataclass(frozen=True)
class Critiqued:
    version: Version
    critique: Critique
