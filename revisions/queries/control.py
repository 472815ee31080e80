"""What people have settled about a document, which every run has to respect."""

from revisions.engine.review.overruling import Dismissal, Overruling
from revisions.models import Document
from revisions.queries.review import comparisons_of, critiques_of


def dismissals_of(document: Document) -> tuple[Dismissal, ...]:
    return tuple(row.value for row in document.dismissals.all())


def locks_of(document: Document) -> tuple[str, ...]:
    """A check goes on failing on wording whose finding was dismissed, so that wording is locked too."""
    checks = [criterion.key for criterion in document.current.rubric.value.criteria if criterion.check]
    dismissed = document.dismissals.filter(key__in=checks).values_list("quote", flat=True)
    return tuple(filter(None, [*document.locks.values_list("text", flat=True), *dismissed]))


def overrulings_of(document: Document, numbers: set[int]) -> tuple[Overruling, ...]:
    """Under the current edition. Each new critique or comparison takes them over, so the latest has them all."""
    found = []
    for number in sorted(numbers):
        critique = critiques_of(document, number).filter(edition=document.edition_id).last()
        comparisons = comparisons_of(document, number).filter(edition=document.edition_id)
        found += (
            [Overruling(version=number, against=None, row=row) for row in critique.value.results] if critique else []
        )
        for against, made in {row.against: row for row in comparisons}.items():
            found += [Overruling(version=number, against=against, row=row) for row in made.value.results]
    return tuple(said for said in found if said.row.overruled_by)
