"""What people have settled about a document, which every run has to respect."""

from revisions import models
from revisions.engine.evaluation.as_typed import Checked, check_as_typed
from revisions.engine.evaluation.audit import Query
from revisions.engine.evaluation.critique import Critique
from revisions.engine.review.overruling import Dismissal, Overruling, dismissing
from revisions.models import Comparison, Document, Lock
from revisions.models.prepared import fetch
from revisions.queries.documents import brief_of
from revisions.queries.review import accepted_by_a_person, comparisons_of, latest_critique


def dismissals_of(document: Document) -> tuple[Dismissal, ...]:
    return tuple(row.value for row in fetch(lambda id: models.Dismissal.objects.filter(document=id), document))


def locks_of(document: Document) -> tuple[str, ...]:
    """A check goes on failing on wording whose finding was dismissed, so that wording is locked too."""
    checks = [criterion.key for criterion in document.current.rubric.value.criteria if criterion.check]
    dismissed = [one.quote for one in dismissals_of(document) if one.key in checks]
    locked = fetch(lambda id: Lock.objects.filter(document=id).values_list("text", flat=True), document)
    return tuple(filter(None, [*locked, *dismissed]))


def overrulings_of(document: Document, numbers: set[int]) -> tuple[Overruling, ...]:
    """Under the current edition. Each new critique or comparison takes them over, so the latest has them all."""
    found = []
    for number in sorted(numbers):
        critique = latest_critique(document, number)
        comparisons = [row for row in comparisons_of(document, number) if row.edition_id == document.edition_id]
        found += (
            [Overruling(version=number, against=None, row=row) for row in critique.value.results] if critique else []
        )
        for against, made in {row.against: row for row in comparisons}.items():
            found += [Overruling(version=number, against=against, row=row) for row in made.value.results]
    return tuple(said for said in found if said.row.overruled_by)


def queries_for(document: Document, number: int | None) -> tuple[Query, ...]:
    """Those that people have confirmed anywhere in the document, and those that are open in this version."""
    given = fetch(
        lambda id: (
            Comparison.objects.filter(version__document=id).exclude(queries=[]).values_list("queries", flat=True)
        ),
        document,
    )
    confirmed = {query["id"]: query for queries in given for query in queries if query["status"] == "confirmed"}
    is_settled = not given or number in accepted_by_a_person(document)
    latest = [] if is_settled else comparisons_of(document, number)[-1:]
    still_open = [query for row in latest for query in row.value.open_queries if query.id not in confirmed]
    return (*map(Query.model_validate, confirmed.values()), *still_open)


def checks_on(document: Document, text: str, made_from: int | None) -> Checked:
    """As they would be if it were saved. What the person has dismissed isn't pointed at again."""
    brief = brief_of(document, made_from)
    found = check_as_typed(brief.rubric.criteria, text, brief.original or text)
    standing = dismissing(Critique(edition=brief.edition, results=found.results), dismissals_of(document))
    return found.model_copy(update={"results": standing.results})
