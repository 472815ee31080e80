"""What the document page shows, worked out here so that its templates only lay it out."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.safestring import SafeString

from revisions.engine import prose
from revisions.engine.comparison import Comparison, Difference
from revisions.engine.critique import Critique, Finding, Result
from revisions.engine.diff import Passage, passages
from revisions.engine.fact_changes import FactChange
from revisions.models import Decision, Document, Note, Run, Version
from revisions.queries.documents import brief_of, version_of
from revisions.queries.review import comparisons_of, critiques_of, former_baselines, rejected_versions
from revisions.views.markdown import rendered

VIEWS = {"changes": "Changes", "sides": "Side by side", "read": "Read", "edit": "Edit"}
REVIEW_STATUSES = {
    "none": "No decision yet",
    "pending": "Waiting for you",
    "accepted": "Accepted",
    "rejected": "Rejected",
}
NEXT_ACTIONS = {
    "start": "Start a run, or write the first version yourself.",
    "wait": "Wait for the run, or cancel it.",
    "review": "Accept or reject it.",
    "compare": "Compare again, or decide without advice.",
    "resume": "Resume the run, or start a new one.",
    "revise": "Revise again, or edit it yourself.",
    "none": "Use the text, or revise it with a note.",
}


@dataclass(frozen=True)
class LogLine:
    number: int
    summary: str
    role: str


@dataclass(frozen=True)
class RubricRow:
    new: Result
    old: Result | None
    difference: Difference | None
    rule: str


@dataclass(frozen=True)
class FindingRow:
    finding: Finding
    criterion: str
    old: bool = False
    fixed: bool = False


class Desk:
    def __init__(self, document: Document, run: Run | None, number: int | None, view: str) -> None:
        self.document, self.manager = document, document.manager
        newest = run.versions.values_list("number", flat=True).last() if run and run.unfinished else None
        number = number or newest or self.manager.candidate or self.manager.baseline
        self.version = version_of(document, number) if number else None
        self._comparison = self._pick_comparison()
        other = self._comparison.against if self._comparison else self.manager.baseline
        self.against = version_of(document, other) if other and other != number else None
        self.views = {name: label for name, label in VIEWS.items() if self.against or name in ("read", "edit")}
        self.view = view if view in self.views else next(iter(self.views))

    def _pick_comparison(self) -> Comparison | None:
        rows = comparisons_of(self.document, self.version.number if self.version else None)
        row = rows.filter(against=self.manager.baseline or 0).last() or rows.last()
        return row.value if row else None

    @property
    def comparison(self) -> Comparison | None:
        return self._comparison.under(self.document.current.number) if self._comparison else None

    @property
    def review_status(self) -> str:
        return REVIEW_STATUSES[self.manager.review_status]

    @property
    def next_action(self) -> str:
        return NEXT_ACTIONS[self.manager.next_action]

    @cached_property
    def candidate_comparison(self) -> Comparison | None:
        rows = comparisons_of(self.document, self.manager.candidate).filter(edition=self.document.edition)
        row = rows.filter(against=self.manager.baseline or 0).last()
        return row.value if row else None

    @cached_property
    def former_baselines(self) -> set[int]:
        return former_baselines(self.document) - {self.manager.baseline or 0}

    @cached_property
    def rollback_to(self) -> int | None:
        """The version being read if it was once the baseline; on the baseline, the one before it."""
        if not self.version or self.version.number != self.manager.baseline:
            return self.version.number if self.version and self.version.number in self.former_baselines else None
        history = [1, *(decision.version for decision in self.decisions[::-1] if decision.action != "reject")]
        return next((number for number in reversed(history) if number < self.version.number), None)

    @property
    def can_accept(self) -> bool:
        if not self.version or self.version.number in self.former_baselines:
            return False
        return self.version.number != self.manager.baseline or self.manager.review_status == "none"

    @cached_property
    def log(self) -> list[LogLine]:
        roles = dict.fromkeys(self.former_baselines, "former baseline") | dict.fromkeys(
            rejected_versions(self.document), "rejected"
        )
        roles |= {self.manager.candidate or 0: "candidate", self.manager.baseline or 0: "baseline"}
        rows = self.document.versions.order_by("-number").values_list("number", "summary", "set_aside")
        return [LogLine(n, summary, roles.get(n, "set aside" if aside else "")) for n, summary, aside in rows]

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(self.document.decisions.select_related("author").order_by("-created_at"))

    @cached_property
    def notes(self) -> list[Note]:
        return list(self.document.notes.filter(status=Note.Status.OPEN))

    @cached_property
    def preferences(self) -> set[str]:
        return set(self.document.workspace.preferences.values_list("text", flat=True))

    @property
    def rubric_has_moved_on(self) -> bool:
        used = self.document.current.rubric
        return used.rubric.edition_id != used.pk

    @cached_property
    def critique(self) -> Critique | None:
        row = critiques_of(self.document, self.version.number if self.version else None).last()
        return row.value if row else None

    @cached_property
    def _old_critique(self) -> Critique | None:
        if not (self.against and self.critique):
            return None
        row = critiques_of(self.document, self.against.number).filter(edition__number=self.critique.edition).last()
        return row.value if row else None

    @property
    def needs_assessing(self) -> bool:
        critique = self.critique
        stale = not critique or not critique.model or critique.edition != self.document.current.number
        is_candidate = self.version is not None and self.version.number == self.manager.candidate
        return stale or (is_candidate and not self.candidate_comparison)

    @cached_property
    def rows(self) -> list[RubricRow]:
        if not self.critique:
            return []
        same_edition = self._comparison and self._comparison.edition == self.critique.edition
        differences = {row.key: row for row in self._comparison.results} if self._comparison and same_edition else {}
        rubric = self.document.editions.select_related("rubric").get(number=self.critique.edition).rubric.value
        rules = {c.key: c.wording if c.check else c.description for c in rubric.criteria}
        old = self._old_critique
        return [
            RubricRow(new, old.result(new.key) if old else None, differences.get(new.key), rules.get(new.key, ""))
            for new in self.critique.results
        ]

    @property
    def guards(self) -> list[Difference]:
        return [row for row in self._comparison.results if row.origin == "guard"] if self._comparison else []

    @cached_property
    def findings(self) -> list[FindingRow]:
        found = [FindingRow(finding, row.new.criterion) for row in self.rows for finding in row.new.findings]
        standing = {row.finding.quote for row in found}
        return found + [
            FindingRow(finding, row.new.criterion, old=True, fixed=row.new.status == "pass")
            for row in self.rows
            for finding in (row.old.findings if row.old else ())
            if finding.verified and finding.quote not in standing
        ]

    @cached_property
    def facts(self) -> list[FactChange]:
        """Beside another version, all that differs; on a first draft, what came from none of the inputs."""
        if not self.version or (self.version.by_person and not self.against):
            return []
        changes = brief_of(self.document, self.version.number).fact_changes(
            self.against.text if self.against else "", self.version.text
        )
        shown = [change for change in changes if self.against or change.unsourced]
        return sorted(shown, key=lambda change: ("changed", "dropped", "added").index(change.change))

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.against.text, self.version.text) if self.against and self.version else []

    @property
    def side_by_side(self) -> list[list[Passage]]:
        """The passages in rows that break at shared paragraph ends, which keeps the two sides level."""
        rows: list[list[Passage]] = [[]]
        for passage in self.passages:
            first, *others = passage.old.split("\n\n") if passage.same else [None]
            rows[-1].append(passage if first is None else Passage(first, first))
            rows += [[Passage(paragraph or "", paragraph or "")] for paragraph in others]
        return rows

    @property
    def html(self) -> SafeString:
        return rendered(self.version.text if self.version else "")

    @property
    def length(self) -> str:
        versions: list[Version] = [version for version in (self.against, self.version) if version]
        return " → ".join(f"{prose.word_count(version.text):,}" for version in versions) + " words"
