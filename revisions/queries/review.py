from collections.abc import Iterable

from django.db.models import Prefetch, QuerySet

from revisions.engine.base.refusals import NotFound
from revisions.models import BatchRow, Comparison, Critique, Decision, Document, Version
from revisions.models.prepared import fetch, first
from revisions.models.review import IN_BULK


def critiques_of(document: Document, *numbers: int | None) -> QuerySet[Critique]:
    return (
        _critiques()
        .prefetch_related("findings")
        .filter(version__document=document, version__number__in=filter(None, numbers))
    )


def latest_critique(document: Document, number: int | None) -> Critique | None:
    """Under the current task and criteria."""
    return first(
        lambda edition, number: _critiques().filter(edition=edition, version__number=number).reverse()[:1],
        document.edition_id,
        number,
    )


def comparisons_of(document: Document, number: int | None) -> list[Comparison]:
    return fetch(
        lambda id, number: _comparisons().filter(version__document=id, version__number=number), document, number
    )


def current_comparison(
    document: Document, number: int | None, against: int | None = None, *, among: Iterable[Comparison] | None = None
) -> Comparison | None:
    """The one that counts: the latest under the current task and criteria.

    By default it is with the baseline or, for the baseline itself, with the text that it replaced.
    """
    rows, baseline = comparisons_of(document, number) if among is None else list(among), document.manager.baseline
    current = (row for row in reversed(rows) if row.edition_id == document.edition_id)
    return next(
        (row for row in current if row.against == (against or baseline) or (not against and number == baseline)), None
    )


def versions_with_results(document: Document) -> QuerySet[Version]:
    results = Prefetch("critiques", _critiques().prefetch_related("findings")), Prefetch("comparisons", _comparisons())
    return document.versions.select_related("parent", "author").defer("parent__text").prefetch_related(*results)


def version_with_results(document: Document, number: int) -> Version:
    if not (version := versions_with_results(document).filter(number=number).first()):
        raise NotFound(f"This document has no v{number}.")
    return version


def decisions_on(document: Document) -> QuerySet[Decision]:
    """Those that stand."""
    return document.decisions.filter(undone=False)


def is_an_offer(document: Document, version: Version) -> bool:
    """A model's text is, and so is whatever a batch puts up for review. A person's own draft otherwise isn't."""
    return not version.by_person or BatchRow.objects.filter(document=document).exists()


def undoable_decision(document: Document) -> Decision | None:
    """The latest, for as long as nothing has been built on it."""
    last = document.decisions.last()
    if not last or last.undone or not last.before or last.before["then"] != document.manager.state:
        return None
    return None if document.runs.filter(flow="improve", created_at__gt=last.created_at).exists() else last


def accepted_by_a_person(document: Document) -> set[int]:
    """One by one, so that they have read each."""
    return {
        n
        for n, action, automatic, reason in _decided(document)
        if action != "reject" and not automatic and reason != IN_BULK
    }


def _decided(document: Document) -> list[tuple[int, str, bool, str]]:
    return fetch(
        lambda id: Decision.objects.filter(document=id, undone=False).values_list(
            "version", "action", "automatic", "reason"
        ),
        document,
    )


def _critiques() -> QuerySet[Critique]:
    return Critique.objects.select_related("edition").defer("edition__task", "edition__material")


def _comparisons() -> QuerySet[Comparison]:
    return Comparison.objects.select_related("edition").defer("edition__task", "edition__material")


def former_baselines(document: Document) -> set[int]:
    return {1, *(number for number, action, *_ in _decided(document) if action != "reject")}


def rejected_versions(document: Document) -> set[int]:
    """Those whose latest decision is a rejection."""
    latest = {number: action for number, action, *_ in _decided(document)}
    return {number for number, action in latest.items() if action == "reject"}


def displaced_by(version: Version) -> int | None:
    """An assistant's proposal takes the candidate's place without anyone having decided against that one."""
    if not (version.sender and version.parent):
        return None
    decided = former_baselines(version.document) | rejected_versions(version.document)
    return None if version.parent.number in decided else version.parent.number
