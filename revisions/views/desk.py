"""Which version the document page shows, beside which, and what can be done with it."""

from functools import cached_property

from django.http import QueryDict

from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.evaluation.blockers import NO_BAR_TO_ADVICE
from revisions.engine.evaluation.comparison import Comparison
from revisions.engine.evaluation.open_points import Blocker
from revisions.engine.evaluation.recommending import is_left_to_the_person
from revisions.engine.planning.plan import Plan
from revisions.forms.base import number_in
from revisions.models import Comparison as StoredComparison
from revisions.models import Decision, Document, JudgeTest, Run, User
from revisions.queries import durations
from revisions.queries.approvals import author_of, last_looked_at, open_requests
from revisions.queries.blockers import blockers_of
from revisions.queries.connections import choices
from revisions.queries.documents import version_of
from revisions.queries.history import History
from revisions.queries.judges import cost_of_testing, verdict_on
from revisions.queries.originals import first_version_of
from revisions.queries.plans import plan_of
from revisions.queries.review import (
    comparisons_of,
    current_comparison,
    decisions_on,
    displaced_by,
    former_baselines,
    is_an_offer,
    undoable_decision,
)
from revisions.views.assessment import Assessment
from revisions.views.log import Log
from revisions.views.margin import Margin
from revisions.views.marked_text import MarkedText
from revisions.views.tree import LogLine

TABS = {"text": "Text", "changes": "Changes", "sides": "Side by side"}
# With more than this share of its characters struck out or put in, a redline is harder to read than the text.
REWRITTEN = 0.45


class Desk:
    def __init__(self, document: Document, run: Run | None, asked: QueryDict, reader: User | None = None) -> None:
        self.document, self.manager = document, document.manager
        newest = run.versions.filter(set_aside=False).last() if run and run.unfinished else None
        usual = newest.number if newest else self.manager.candidate or self.manager.baseline
        number, chosen = number_in(asked, "v") or usual, number_in(asked, "against")
        self.version = version_of(document, number) if number else None
        self._comparison = self._pick_comparison(chosen) or self._pick_comparison(None)
        self.judged_against = self._comparison.against if self._comparison else self.manager.baseline
        # The baseline is what stands, unless one is asked to review it. An author knows what they changed.
        is_open = number != self.manager.baseline or open_requests().filter(document=document, reviewer=reader).exists()
        is_news = reader and number and is_open and author_of(document, number) != reader.pk
        self.last_looked_at = last_looked_at(document, reader, number) if is_news and reader and number else None
        other = chosen or self.last_looked_at or self._before_its_note() or self.judged_against
        self.against = version_of(document, other) if other and other != number else None
        self.history = History(document, self.version, self.against) if self.version else None
        self.tabs = TABS if self.against else {"text": TABS["text"]}
        view = asked.get("view", "")
        is_offered = view in self.tabs or (view == "history" and self.version)
        is_to_review = (
            self.against
            and (number != self.manager.baseline or chosen or self.last_looked_at)
            and not self.is_rewritten
        )
        self.view = view if is_offered else "changes" if is_to_review else "text"
        # Without a number, the page goes on following the newest text.
        self.query = "".join([f"v={number}&" if number != usual else "", f"against={chosen}&" if chosen else ""])
        self.log = Log(document, whole="log" in asked, shown=[number, other, self.tracked_since])

    def _pick_comparison(self, against: int | None) -> Comparison | None:
        rows = [row for row in self._comparisons if against in (None, row.against)]
        row = max(rows, key=lambda row: (row.against == self.manager.baseline, row.created_at), default=None)
        return row.value if row else None

    @cached_property
    def _comparisons(self) -> list[StoredComparison]:
        return comparisons_of(self.document, self.version.number) if self.version else []

    def _before_its_note(self) -> int | None:
        """Until it is accepted, a version that a note asked for is shown beside the one that the note was on."""
        if not (self.version and self.version.run_id) or self.version.number == self.manager.baseline:
            return None
        return self.document.messages.filter(run=self.version.run_id).values_list("version", flat=True).first()

    @cached_property
    def is_rewritten(self) -> bool:
        if not (self.history and self.against):
            return False
        changed = sum(one.old_end - one.old_start + one.new_end - one.new_start for one in self.history.hunks)
        return changed > REWRITTEN * (len(self.against.text) + len(self.history.new.text))

    @property
    def comparison(self) -> Comparison | None:
        return self._comparison.under(self.document.current.number) if self._comparison else None

    @cached_property
    def candidate_comparison(self) -> Comparison | None:
        if not self.manager.candidate:
            return None
        row = current_comparison(self.document, self.manager.candidate)
        return row.value if row else None

    @cached_property
    def blockers(self) -> list[Blocker]:
        """Of the version being read."""
        return blockers_of(self.document, self.version.number) if self.version else []

    @property
    def advice(self) -> str:
        """On the candidate. A blocker that has come up since it was compared takes an `accept` back."""
        advice = self.candidate_comparison.recommendation if self.candidate_comparison else "undecided"
        blocked = any(blocker["code"] not in NO_BAR_TO_ADVICE for blocker in self.manager.blockers)
        return "undecided" if advice == "accept" and blocked else advice

    @cached_property
    def former_baselines(self) -> set[int]:
        return former_baselines(self.document) - {self.manager.baseline or 0}

    @cached_property
    def rollback_to(self) -> int | None:
        """The version being read if it was once the baseline; on the baseline, the one before it."""
        if not self.version or self.version.number != self.manager.baseline:
            return self.version.number if self.version and self.version.number in self.former_baselines else None
        earlier = decisions_on(self.document).exclude(action="reject").filter(version__lt=self.version.number)
        return earlier.values_list("version", flat=True).last() or (1 if self.version.number > 1 else None)

    @cached_property
    def undoable(self) -> Decision | None:
        return undoable_decision(self.document)

    @cached_property
    def last_decision(self) -> Decision | None:
        """On the version being read."""
        return decisions_on(self.document).filter(version=self.version.number).last() if self.version else None

    @property
    def is_accepted(self) -> bool:
        stands = self.version is not None and self.version.number == self.manager.baseline
        return stands and self.last_decision is not None and self.last_decision.action != "reject"

    @property
    def can_accept(self) -> bool:
        return bool(self.version and self.version.number not in self.former_baselines and not self.is_accepted)

    @cached_property
    def displaced(self) -> int | None:
        return displaced_by(self.version) if self.version else None

    @property
    def can_reject(self) -> bool:
        """The candidate, or a first text that is on offer."""
        if not self.version or self.version.number != (self.manager.candidate or self.manager.baseline):
            return False
        return bool(self.manager.candidate) or (
            self.manager.review_status == "none" and is_an_offer(self.document, self.version)
        )

    @cached_property
    def preferences(self) -> set[str]:
        return set(self.document.workspace.preferences.filter(person=None).values_list("text", flat=True))

    @cached_property
    def plan(self) -> Plan | None:
        """Of the run that wrote the version, which says what examples it was shown and what was left out."""
        return plan_of(self.version.run_id) if self.version and self.version.run_id else None

    @cached_property
    def judge_test(self) -> JudgeTest | None:
        """How the judge did in its test, where the document has criteria that rest on it."""
        judged = (self.margin and self.margin.notes) or any(
            not c.check for c in self.document.current.rubric.value.criteria
        )
        judge = choices().get("judge") if judged else None
        return verdict_on(judge) if judge else None

    @property
    def has_a_judge_again(self) -> bool:
        """The candidate was left to the person, by a judge at chance that has since been retested or replaced."""
        left = self.candidate_comparison is not None and is_left_to_the_person(self.candidate_comparison)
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
        return Assessment(self.history, self._comparison) if self.history else None

    @cached_property
    def margin(self) -> Margin | None:
        return Margin(self.history, self._comparison) if self.history else None

    @property
    def forecast(self) -> str:
        return durations.forecast(self.version.text if self.version else "")

    @property
    def needs_assessing(self) -> bool:
        if not (self.version and self.assessment):
            return False
        judged = self.assessment.critique and self.assessment.critique.model and not self.assessment.outdated
        is_tested = (judge := choices().get("judge")) and verdict_on(judge)
        if any(b.code == "judge_untested" for b in self.blockers) and is_tested and not cost_of_testing(choices()):
            return True  # Its verdicts are another model's, or another server's, than the one that has been tested.
        stale = not self.candidate_comparison or self.has_a_judge_again
        return not judged or (self.version.number == self.manager.candidate and stale)

    @property
    def aside(self) -> LogLine | None:
        """The log's line for the version being read, when the manager's advice is about another."""
        number = self.version.number if self.version else None
        if number == (self.manager.candidate or self.manager.baseline):
            return None
        return next((line for line in self.log.lines if line.number == number), None)

    @property
    def worth_a_look(self) -> int | None:
        """The last revision, when it was set aside and nothing is on offer: some of its changes may be good."""
        newest = self.log.lines[0] if self.log.lines else None
        unoffered = newest and newest.role == "set aside" and not self.manager.candidate and not self.aside
        return newest.number if newest and unoffered else None

    @property
    def text(self) -> MarkedText:
        assert self.history and self.margin
        new, olds = self.history.new.text, self.margin.old_flags
        flags = [*self.margin.flags, *self.margin.fact_flags]
        if self.against and self.view != "text":
            return MarkedText(self.against.text, new, self.history.hunks, olds, flags)
        return MarkedText(new, new, [], (), flags)

    @property
    def tracked_since(self) -> int:
        """What an export is most likely to be compared with: its Word file, else the baseline or the first text."""
        if self.margin and self.margin.original:
            return first_version_of(self.margin.original).number
        since = self.judged_against
        return since if since and self.version and since != self.version.number else 1

    @cached_property
    def unrequested(self) -> int:
        return sum(change.unrequested for change in self.history.changes) if self.history else 0
