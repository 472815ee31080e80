"""Brings a version's results up to date with what a person has said since, without asking a model."""

from collections.abc import Sequence

from revisions.engine.evaluation.audit import Query
from revisions.engine.evaluation.blockers import Case
from revisions.engine.evaluation.comparison import Difference
from revisions.engine.evaluation.critique import Result
from revisions.engine.evaluation.open_points import left_open
from revisions.engine.evaluation.recommending import reconsidered
from revisions.engine.review.overruling import dismissing, implied_differences
from revisions.models import Document, Note
from revisions.queries.blockers import Cases
from revisions.queries.control import dismissals_of
from revisions.queries.documents import brief_of
from revisions.queries.review import current_comparison, latest_critique
from revisions.services.results import add_comparison, add_critique
from revisions.services.uses import note_the_critics_verdict


def restate_all(document: Document, *numbers: int) -> None:
    for number in filter(None, {*numbers, document.manager.baseline, document.manager.candidate}):
        restate(document, number)


def restate(
    document: Document,
    number: int,
    *,
    results: Sequence[Result] = (),
    against: int | None = None,
    differences: Sequence[Difference] = (),
    queries: Sequence[Query] = (),
) -> None:
    """Adds a critique and a comparison that have the person's word in them, where that alters anything."""
    if not (was := latest_critique(document, number)):
        return
    notes = {note.value.criterion.key for note in document.notes.exclude(status=Note.Status.WITHDRAWN)}
    version, critique = was.version, was.value.with_only_the_notes(notes).with_results(results)
    critique = dismissing(critique, dismissals_of(document))
    if critique != was.value:
        add_critique(version, was.basis, critique, server=was.server)
        note_the_critics_verdict(version, critique)
    made = current_comparison(document, number, against or document.manager.baseline)
    if made and (differences or queries or critique != was.value):
        if results and (other := latest_critique(document, made.against)):
            differences = list(implied_differences(made.value, other.value, results))
        by_checker = Cases(document).only_corrected(number, made.against)
        concerns = tuple(left_open(brief_of(document, number), version.value))
        case = Case(critique=critique, concerns=concerns, by_checker=by_checker)
        now = made.value.model_copy(update={"queries": tuple(queries)}) if queries else made.value
        add_comparison(version, made.basis, reconsidered(now, differences, case), server=made.server)
