"""One version's grades and checks, next to those of the version that it was compared with."""

from dataclasses import dataclass
from functools import cached_property

from revisions.engine.evaluation.comparison import Comparison, Difference
from revisions.engine.evaluation.critique import Critique, Result, in_order, run_checks
from revisions.models import Version
from revisions.queries.history import History
from revisions.queries.review import comparisons_of, critiques_of


@dataclass(frozen=True)
class RubricRow:
    new: Result
    old: Result | None
    difference: Difference | None
    rule: str
    is_ours: bool
    """The workbench added it, rather than the person."""

    @property
    def verdict(self) -> str:
        verdict = self.difference.verdict if self.difference else ""
        return verdict if verdict in ("better", "worse") else ""

    @property
    def why(self) -> str:
        """The judge on a difference, or else the critic or the check on this version."""
        own = [row.detail for row in (self.new, self.difference) if row and row.overruled_by]
        judged = self.difference.reason if self.difference and self.verdict else ""
        return " ".join(own) or judged or self.new.reason or self.new.detail

    @property
    def is_fine(self) -> bool:
        """It passes, and there is nothing to learn from how it changed."""
        if self.new.overruled_by or (self.difference and self.difference.overruled_by) or self.verdict == "worse":
            return False
        unremarkable = self.new.checked or self.is_ours or not self.verdict
        return unremarkable and not self.new.is_weak and (self.new.status == "pass" or not self.new.checked)


class Assessment:
    def __init__(self, history: History, comparison: Comparison | None) -> None:
        self._history, self._comparison = history, comparison
        self._document, self._version, self._brief = history.document, history.new, history.brief
        self.critique = self._critique_of(history.new)
        self.against = comparison.against if comparison else history.old.number if history.old else None

    def _critique_of(self, version: Version) -> Critique | None:
        return next((row.value for row in self._history.critiques[::-1] if row.version_id == version.pk), None)

    @property
    def outdated(self) -> bool:
        return self.critique is not None and self.critique.edition != self._brief.edition

    @property
    def checked_now(self) -> tuple[Result, ...]:
        """The current criteria, with what code can say at once."""
        criteria = self._brief.rubric.criteria
        return in_order(criteria, run_checks(criteria, self._version.text, self._brief.original), "")

    @cached_property
    def graded(self) -> Version | None:
        """For a person's changes to a model's text, the version that they began from, whose grades still say much."""
        if not (self.critique and self._version.by_person) or self.critique.model:
            return None
        for version in self._history.lineage[::-1]:
            if (made := self._critique_of(version)) and made.model and made.edition == self.critique.edition:
                return version
            if not version.by_person:
                break
        return None

    @cached_property
    def _earlier_comparison(self) -> Comparison | None:
        rows = comparisons_of(self._document, self.graded.number) if self.graded else []
        return next((row.value for row in reversed(rows) if row.against == self.against), None)

    @property
    def was_better(self) -> bool:
        return self._earlier_comparison is not None and self._earlier_comparison.recommendation == "accept"

    @property
    def summary(self) -> str:
        """What got better, and what it cost."""
        comparison = self._earlier_comparison or self._comparison
        said = comparison and not self.outdated and (comparison.model or comparison.having("better"))
        return comparison.summary if comparison and said else ""

    @cached_property
    def rows(self) -> list[RubricRow]:
        if not self.critique:
            return []
        edition = self.critique.edition
        used = self._document.editions.get(number=edition) if self.outdated else self._document.current
        rules = {c.key: c.check.describe() if c.check else c.description for c in used.rubric.value.criteria}
        before = critiques_of(self._document, self.against).filter(edition=used).last()
        earlier = self._critique_of(self.graded) if self.graded else None
        now, then = (
            {r.key: r for r in one.results} if one and one.edition == edition else {}
            for one in (self._comparison, self._earlier_comparison)
        )

        ours = {note.value.criterion.key for note in self._document.notes.filter(proofreading=True)}

        def row(new: Result) -> RubricRow:
            old, difference = before.value.result(new.key) if before else None, now.get(new.key)
            if earlier and not new.checked and new.status == "unknown" and (graded := earlier.result(new.key)):
                new = graded
                difference = difference if difference and difference.overruled_by else then.get(new.key)
            return RubricRow(new, old, difference, rules.get(new.key, ""), new.origin == "standing" or new.key in ours)

        return [row(new) for new in self.critique.results]

    @property
    def notable(self) -> list[RubricRow]:
        return [row for row in self.rows if not row.is_fine]

    @property
    def passing(self) -> list[RubricRow]:
        return [row for row in self.rows if row.is_fine and row.new.status == "pass"]

    @property
    def ungraded(self) -> list[RubricRow]:
        return [row for row in self.rows if row.is_fine and row.new.status != "pass"]

    @property
    def guards(self) -> list[Difference]:
        return [row for row in self._comparison.results if row.origin == "guard"] if self._comparison else []

    @property
    def judged(self) -> list[RubricRow]:
        return [] if self.outdated else [row for row in self.rows if not row.new.checked]
