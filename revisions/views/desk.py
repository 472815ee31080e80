"""What the document page shows, worked out here so that its templates only lay it out."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q
from django.utils.safestring import SafeString

from revisions.engine import prose
from revisions.engine.comparison import Comparison
from revisions.engine.diff import Passage, passages
from revisions.engine.phrasing import listed, quoted
from revisions.models import Decision, Document, JudgeTest, Note, Run, Version
from revisions.queries.connections import choices
from revisions.queries.documents import version_of
from revisions.queries.judges import verdict_on
from revisions.queries.review import comparisons_of, former_baselines, rejected_versions
from revisions.views.assessment import Assessment
from revisions.views.markdown import rendered

VIEWS = {"changes": "Changes", "sides": "Side by side", "read": "Read", "edit": "Edit"}
REVIEW_STATUSES = {
    "none": "No decision yet",
    "pending": "Waiting for a decision",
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
LOG_LINES = 30


@dataclass(frozen=True)
class LogLine:
    number: int
    summary: str
    role: str
    author: str | None


class Desk:
    def __init__(
        self, document: Document, run: Run | None, number: int | None, view: str, *, editable: bool, whole_log: bool
    ) -> None:
        self.document, self.manager = document, document.manager
        self._most = None if whole_log else LOG_LINES
        self.log_query = "&log" if whole_log else ""
        newest = run.versions.values_list("number", flat=True).last() if run and run.unfinished else None
        number = number or newest or self.manager.candidate or self.manager.baseline
        self.version = version_of(document, number) if number else None
        self._comparison = self._pick_comparison()
        other = self._comparison.against if self._comparison else self.manager.baseline
        self.against = version_of(document, other) if other and other != number else None
        self.views = {name: label for name, label in VIEWS.items() if self.against or name in ("read", "edit")}
        if not editable:
            del self.views["edit"]
        self.view = view if view in self.views else next(iter(self.views))

    def _pick_comparison(self) -> Comparison | None:
        if not self.version:
            return None
        rows = comparisons_of(self.document, self.version.number)
        row = max(rows, key=lambda row: (row.against == self.manager.baseline, row.created_at), default=None)
        return row.value if row else None

    @property
    def comparison(self) -> Comparison | None:
        return self._comparison.under(self.document.current.number) if self._comparison else None

    @property
    def review_status(self) -> str:
        rolled_back = self.manager.review_status == "accepted" and self.manager.last_action == "rollback"
        return "Rolled back" if rolled_back else REVIEW_STATUSES[self.manager.review_status]

    @property
    def next_action(self) -> str:
        return NEXT_ACTIONS[self.manager.next_action]

    @cached_property
    def candidate_comparison(self) -> Comparison | None:
        shown = self._comparison
        if self.version and self.version.number == self.manager.candidate:
            is_current = shown and (shown.against, shown.edition) == (
                self.manager.baseline,
                self.document.current.number,
            )
            return shown if is_current else None
        if not self.manager.candidate:
            return None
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
        earlier = self.document.decisions.exclude(action="reject").filter(version__lt=self.version.number)
        return earlier.values_list("version", flat=True).last() or (1 if self.version.number > 1 else None)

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
        rows = self.document.versions.order_by("-number").values_list(
            "number", "summary", "set_aside", "author__username"
        )
        if self._most:
            wanted = (self.manager.baseline, self.manager.candidate, self.version.number if self.version else None)
            rows = rows.filter(Q(number__gt=self.version_count - self._most) | Q(number__in=filter(None, wanted)))
        return [LogLine(n, summary, roles.get(n, "set aside" if aside else ""), by) for n, summary, aside, by in rows]

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(self.document.decisions.select_related("author").order_by("-created_at")[: self._most])

    @cached_property
    def version_count(self) -> int:
        return self.document.versions.count() if self.version else 0

    @property
    def log_is_cut(self) -> bool:
        return len(self.log) < self.version_count or len(self.decisions) == self._most

    @cached_property
    def notes(self) -> list[Note]:
        return list(self.document.notes.filter(status=Note.Status.OPEN))

    @cached_property
    def preferences(self) -> set[str]:
        return set(self.document.workspace.preferences.values_list("text", flat=True))

    @cached_property
    def judge_test(self) -> JudgeTest | None:
        """How the judge did in its test, where the document has criteria that rest on it."""
        judged = self.notes or any(not c.check for c in self.document.current.rubric.value.criteria)
        judge = choices().get("judge") if judged else None
        return verdict_on(judge) if judge else None

    @property
    def has_a_judge_again(self) -> bool:
        """The candidate was left to the person, by a judge at chance that has since been retested or replaced."""
        left = self.candidate_comparison is not None and self.candidate_comparison.is_left_to_the_person
        return left and not (self.judge_test and self.judge_test.trust.grade == "chance")

    @property
    def corrected_for(self) -> str:
        """The criteria that the checker's edits were for."""
        keys = {key for edit in (self.version.edits if self.version else ()) for key in edit["findings"]}
        return listed((quoted(c.name, 50) for c in self.document.current.rubric.value.criteria if c.key in keys), 4)

    @property
    def rubric_has_moved_on(self) -> bool:
        used = self.document.current.rubric
        return used.rubric.edition_id != used.pk

    @cached_property
    def assessment(self) -> Assessment | None:
        return Assessment(self.document, self.version, self.against, self._comparison) if self.version else None

    @property
    def needs_assessing(self) -> bool:
        if not (self.version and self.assessment):
            return False
        judged = self.assessment.critique and self.assessment.critique.model and not self.assessment.outdated
        stale = not self.candidate_comparison or self.has_a_judge_again
        return not judged or (self.version.number == self.manager.candidate and stale)

    @property
    def aside(self) -> LogLine | None:
        """The log's line for the version being read, when the manager's advice is about another."""
        number = self.version.number if self.version else None
        if number == (self.manager.candidate or self.manager.baseline):
            return None
        return next((line for line in self.log if line.number == number), None)

    @property
    def changes(self) -> int:
        return sum(not passage.same for passage in self.passages)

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
