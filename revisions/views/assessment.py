"""The column beside the text: one version's criteria, facts and findings, next to those of another."""

from dataclasses import dataclass, field
from functools import cached_property

from revisions.engine import prose
from revisions.engine.comparison import Comparison, Difference
from revisions.engine.critique import Critique, Finding, Result, in_order, run_checks
from revisions.engine.fact_changes import FactChange
from revisions.models import Document, Version
from revisions.queries.documents import brief_of
from revisions.queries.review import critiques_of


@dataclass(frozen=True)
class RubricRow:
    new: Result
    old: Result | None
    difference: Difference | None
    rule: str


@dataclass
class Remarks:
    """All that was found about one quotation."""

    finding: Finding
    old: bool
    fixed: bool
    problems: dict[str, None] = field(default_factory=dict)
    criteria: dict[str, None] = field(default_factory=dict)


class Assessment:
    def __init__(
        self, document: Document, version: Version, against: Version | None, comparison: Comparison | None
    ) -> None:
        self._document, self._version, self._against, self._comparison = document, version, against, comparison
        self._brief = brief_of(document, version.number)
        self._critiques = list(critiques_of(document, version.number, against.number if against else None))
        self.critique = next((row.value for row in self._critiques[::-1] if row.version_id == version.pk), None)

    @property
    def outdated(self) -> bool:
        return self.critique is not None and self.critique.edition != self._brief.edition

    @property
    def checked_now(self) -> tuple[Result, ...]:
        """The current criteria, with what code can say at once."""
        criteria = self._brief.rubric.criteria
        return in_order(criteria, run_checks(criteria, self._version.text, self._brief.original), "")

    @cached_property
    def rows(self) -> list[RubricRow]:
        if not self.critique:
            return []
        comparison, edition = self._comparison, self.critique.edition
        differences = {r.key: r for r in comparison.results} if comparison and comparison.edition == edition else {}
        used = self._document.editions.get(number=edition) if self.outdated else self._document.current
        rubric = used.rubric.value
        rules = {c.key: c.check.describe() if c.check else c.description for c in rubric.criteria}
        old = self._old_critique(edition)
        return [
            RubricRow(new, old.result(new.key) if old else None, differences.get(new.key), rules.get(new.key, ""))
            for new in self.critique.results
        ]

    def _old_critique(self, edition: int) -> Critique | None:
        rows = (row for row in self._critiques[::-1] if row.version_id != self._version.pk)
        return next((row.value for row in rows if row.edition.number == edition), None)

    @property
    def guards(self) -> list[Difference]:
        return [row for row in self._comparison.results if row.origin == "guard"] if self._comparison else []

    @cached_property
    def findings(self) -> list[Remarks]:
        """This version's, then those of the other version that aren't raised again."""
        found: dict[str, Remarks] = {}
        for old, row in ((old, row) for old in (False, True) for row in self.rows):
            result = row.old if old else row.new
            for finding in (f for f in (result.findings if result else ()) if f.verified or not old):
                gone = old and bool(finding.quote) and not prose.find_phrase(finding.quote, self._version.text)
                fixed = old and (gone or (not finding.quote and row.new.status == "pass"))
                remarks = found.setdefault(finding.quote or finding.problem, Remarks(finding, old, fixed))
                if remarks.old == old:
                    remarks.problems[finding.problem] = remarks.criteria[row.new.criterion] = None
        return list(found.values())

    @cached_property
    def facts(self) -> list[tuple[str, FactChange]]:
        """What differs from the other version, then anything else that came from none of the inputs."""
        text = self._version.text
        changes = self._brief.fact_changes(self._against.text, text) if self._against else []
        changes.sort(key=lambda change: ("changed", "dropped", "added").index(change.change))
        listed = {change.new for change in changes}
        others = [c for c in self._brief.fact_changes("", text) if c.unsourced and c.new not in listed]
        return [*((c.change, c) for c in changes), *(("kept" if self._against else "added", c) for c in others)]
