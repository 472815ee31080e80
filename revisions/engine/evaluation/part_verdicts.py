"""Makes one verdict on a long text from those on its parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from revisions.engine.base.phrasing import listed
from revisions.engine.briefs.parts import Part
from revisions.engine.evaluation.comparison import Difference, Verdict
from revisions.engine.evaluation.critique import Critique, Result, Row
from revisions.engine.rubrics.rubric import Criterion

R = TypeVar("R", bound=Row)

_NO_FAULT = "The critic found no fault in any passage."
# One passage made worse, or left without a verdict, outweighs any number made better, so that a total can't hide it.
_WEIGHTIEST_FIRST: tuple[Verdict, ...] = ("worse", "unclear", "better", "tie")


def by_criterion(said: Mapping[int, Iterable[R]]) -> Iterable[dict[int, R]]:
    """From each part's rows to each criterion's, by part."""
    rows: dict[str, dict[int, R]] = defaultdict(dict)
    for number in sorted(said):
        for row in said[number]:
            rows[row.key][number] = row
    return rows.values()


def whole_result(parts: dict[int, Result]) -> Result:
    """A quoted fault in any part fails the text. Something is missing only if no part has it."""
    partial = any(result.status == "unknown" for result in parts.values())
    results = [result.model_copy(update={"partial": partial}) for result in parts.values()]
    if quoted := tuple(finding for result in results for finding in result.findings if finding.place):
        return results[0].model_copy(update={"status": "fail", "detail": quoted[0].problem, "findings": quoted})
    if all(result.status == "fail" for result in results):
        return results[0]
    for number, result in parts.items():
        if result.status == "unknown":
            return result.model_copy(update={"detail": f"Passage {number}: {result.detail}"})
    return results[0].model_copy(update={"status": "pass", "detail": _NO_FAULT, "findings": ()})


def stands_for_its_parts(critique: Critique) -> bool:
    """Whether what it says of the whole is known to hold of each part."""
    judged = [result for result in critique.results if not result.checked]
    return not any(r.partial or r.overruled_by or r.status == "unknown" or lacks_something(r) for r in judged)


def lacks_something(result: Result) -> bool:
    return result.status == "fail" and not any(finding.place for finding in result.findings)


def results_in(critique: Critique, criteria: Iterable[Criterion], part: Part) -> Iterator[Result]:
    """What the critique of the other version says of a part that is the same in both."""
    shift, fresh = part.place.start - part.was.start, {"dismissed": False}
    for criterion in criteria:
        result = critique.result(criterion.key)
        inside = [f for f in (result.findings if result else ()) if f.place and f.place.overlaps(part.was)]
        findings = [finding.moved(shift).model_copy(update=fresh) for finding in inside]
        yield Result.of(criterion, "fail" if findings else "pass", _NO_FAULT, findings=findings)


def whole_difference(parts: dict[int, Difference]) -> Difference:
    numbers = {v: [str(n) for n, part in parts.items() if part.verdict == v] for v in _WEIGHTIEST_FIRST}
    found = [verdict for verdict in _WEIGHTIEST_FIRST if numbers[verdict]]
    detail = "; ".join(f"{verdict} in {listed(numbers[verdict], 8)}" for verdict in found)
    update = {"verdict": found[0], "detail": f"The judge saw each changed passage in both orders: {detail}."}
    return next(iter(parts.values())).model_copy(update=update)
