"""Checks a person's text, merges it with what was made meanwhile, and stores it as the candidate."""

from dataclasses import dataclass, replace
from typing import Literal

from revisions.engine.base.phrasing import clipped, counted
from revisions.engine.briefs.brief import Brief
from revisions.engine.briefs.brief import Version as VersionValue
from revisions.engine.evaluation.audit import Audit, gathered, suspicions
from revisions.engine.evaluation.comparison import Comparison, measure
from revisions.engine.evaluation.critique import Critique, Result, in_order, run_checks
from revisions.engine.evaluation.recommending import Judgement, conclude
from revisions.engine.language.marks import FactChange, fact_changes
from revisions.engine.review.overruling import dismissing
from revisions.engine.text.merging import Clash, merge
from revisions.models import Document, Run, User, Version
from revisions.queries.blockers import Cases
from revisions.queries.control import dismissals_of, queries_for
from revisions.queries.documents import basis_of, brief_of, parents_of, version_of
from revisions.queries.history import ancestry
from revisions.queries.runs import improving_runs
from revisions.services.activity import record_on
from revisions.services.manager import move
from revisions.services.results import add_comparison, add_critique, add_version
from revisions.services.runs import end_runs

Made = Literal["typed", "picked", "elsewhere", "sent"]


@dataclass(frozen=True)
class Checked:
    """Checks can be slow on a long text, so they run before the document is locked."""

    text: str
    source: Version
    notes: list[int]
    brief: Brief
    facts: list[FactChange]
    critique: Critique
    comparison: Comparison
    unsourced: bool
    by_person: bool


@dataclass(frozen=True)
class Meeting:
    """A new text, and a version that was made meanwhile."""

    theirs: Version
    text: str
    clashes: list[Clash]
    merged: Checked | None
    """None where one of the two already has it all."""

    @property
    def remark(self) -> str:
        lost = self.clashes and not self.merged
        return f"; it changes the same passages as v{self.theirs.number}, which is kept" if lost else ""


def check(document: Document, source: Version, text: str, made: Made = "typed", *, undone: str = "") -> Checked:
    """`undone` is the id of a query that this text answers by giving the person's meaning back."""
    brief, baseline = brief_of(document, source.number), version_of(document, document.manager.baseline or 0)
    # A model's figure doesn't become the person's own by being picked, nor another writer's by being compared.
    changes = [] if made in ("elsewhere", "sent") else fact_changes(brief.inputs, source.text, text)
    facts = [change for change in changes if change.new and (made == "typed" or change.own)]
    # Its own corrections don't count yet, so that a figure changed by a slip of the hand is caught.
    brief = brief.model_copy(update={"typed_facts": brief.with_hand_edits(facts).typed_facts})
    critique = by_code(brief, run_checks(brief.rubric.criteria, text, brief.original))
    critique = dismissing(critique, dismissals_of(document))
    old = baseline.value.model_copy(update={"read": Cases(document).was_read(baseline.number)})
    by_person = made != "sent"
    measured = measure(brief, old, VersionValue(number=0, text=text, by_person=by_person, notes=tuple(source.notes)))
    earlier = [query for query in queries_for(document, source.number) if query.id != undone]
    audit = Audit(queries=gathered(text, (), suspicions(brief, old, text).exact, earlier))
    comparison = conclude(brief, baseline.number, measured, critique, Judgement(), audit)
    return Checked(
        text, source, source.notes, brief, facts, critique, comparison, brief.makes_something_up(text), by_person
    )


def store(document: Document, made: Checked, author: User | None, summary: str, deed: str, **more: object) -> Version:
    position = document.manager.position
    if twin := document.versions.filter(number=position.candidate or 0, parent=made.source, text=made.text).first():
        return twin
    end_runs(improving_runs(document), Run.Status.CANCELLED, "hand_edit")
    version = add_version(
        document,
        text=made.text,
        parent=made.source,
        by_person=made.by_person,
        author=author,
        summary=summary,
        notes=made.notes,
        unsourced=made.unsourced,
        fact_changes=[change.model_dump() for change in made.facts],
        **more,
    )
    move(document, position.offered(version.number))
    add_critique(version, basis_of(made.brief), made.critique)
    add_comparison(version, basis_of(made.brief), made.comparison)
    record_on(document, author, deed.format(version.number))
    return version


def meet(
    document: Document, source: Version, text: str, theirs: Version | None, common: str | None = None
) -> Meeting | None:
    """`common` is the text that both began from, where their parents don't say."""
    if not theirs:
        return None
    both = merge(common or _common_text(document, source, theirs), text, theirs.text)
    merged = check(document, theirs, both.text) if both.text not in (text, theirs.text) else None
    if merged and both.clashes:  # What a note had changed may be what gave way.
        merged = replace(merged, notes=source.notes)
    return Meeting(theirs, both.text, both.clashes, merged)


def store_merged(document: Document, meeting: Meeting | None, mine: Version, author: User | None) -> Version:
    """Returns the version that ends as the candidate."""
    if not meeting:
        return mine
    version = _merged(document, meeting, mine, author)
    rival = meeting.theirs.number
    version.clashes = [
        {"rival": rival, "ours": clipped(ours, 300), "theirs": clipped(theirs, 300)} for ours, theirs in meeting.clashes
    ]
    version.save(update_fields=["clashes"])
    return version


def _merged(document: Document, meeting: Meeting, mine: Version, author: User | None) -> Version:
    if meeting.text == mine.text:
        return mine
    theirs = meeting.theirs
    if not meeting.merged:  # They made the same changes, and more.
        if theirs.number == document.manager.baseline:
            return mine
        move(document, document.manager.position.offered(theirs.number))
        return theirs
    clashes = (
        f"; {counted(len(meeting.clashes), 'passages')} that both changed, as v{mine.number} has it"
        if meeting.clashes
        else ""
    )
    summary = f"v{theirs.number} and v{mine.number} merged{clashes}"
    return store(document, meeting.merged, author, summary, "merged v{}", signed=mine.signed)


def _common_text(document: Document, one: Version, other: Version) -> str:
    parents = parents_of(document)
    theirs = set(ancestry(parents, other.number))
    return version_of(document, next(number for number in ancestry(parents, one.number) if number in theirs)).text


def by_code(brief: Brief, checked: list[Result]) -> Critique:
    return Critique(edition=brief.edition, results=in_order(brief.criteria, checked, "The critic hasn't been asked."))


def latest_of_people(document: Document) -> Version:
    """The candidate, less what a run has done to it since a person last did. A model's changes are never slipped in."""
    manager, by_person = (
        document.manager,
        set(document.versions.filter(by_person=True).values_list("number", flat=True)),
    )
    line = ancestry(parents_of(document), manager.candidate)
    return version_of(
        document, next((n for n in line if n in by_person or n == manager.baseline), manager.baseline or 0)
    )
