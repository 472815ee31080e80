"""Gathers what is stored about a version, for `blockers` to answer from."""

from functools import cached_property
from typing import Any, NamedTuple

from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.blockers import Case, blockers
from revisions.engine.evaluation.open_points import UNSOURCED, Blocker, clash, left_open
from revisions.engine.evaluation.trust import Grade
from revisions.engine.ports import CHECKER, Role
from revisions.models import Comparison, Critique, Document, Version
from revisions.models.prepared import fetch
from revisions.queries.documents import open_notes, version_of
from revisions.queries.judges import latest_test
from revisions.queries.review import (
    accepted_by_a_person,
    current_comparison,
    latest_critique,
    rejected_versions,
)
from revisions.queries.sources import claims_of

MOST_CLASHES = 20


class _Origin(NamedTuple):
    parent: int | None
    by_person: bool
    model: str
    sender: str
    clashes: list[dict[str, Any]]


def blockers_of(document: Document, number: int) -> list[Blocker]:
    return blockers(Cases(document).alone(version_of(document, number)))


class Cases:
    """Of one document. However many versions are asked about, each table is read once."""

    def __init__(self, document: Document) -> None:
        self._document, self._grades = document, dict[tuple[Role, str, str], Grade | None]()

    def blockers(self, version: Version) -> list[Blocker]:
        return blockers(self.of(version))

    def of(self, version: Version) -> Case:
        """`version` comes with its results."""
        document, critiques = self._document, list(version.critiques.all())[::-1]
        critique = next((row for row in critiques if row.edition_id == document.edition_id), None)
        return self._case(
            version, critique, current_comparison(document, version.number, among=version.comparisons.all())
        )

    def alone(self, version: Version) -> Case:
        """Reads only the results that count."""
        document, number = self._document, version.number
        return self._case(version, latest_critique(document, number), current_comparison(document, number))

    def _case(self, version: Version, critique: Critique | None, comparison: Comparison | None) -> Case:
        concerns = [*self._clashes(version), *left_open(self.brief, version.value)]
        if not comparison and version.unsourced:
            concerns.append(UNSOURCED)
        return Case(
            critique=critique.value if critique else None,
            comparison=comparison.value if comparison else None,
            concerns=tuple(concerns),
            is_first=not comparison and version.number in (1, self._document.manager.baseline),
            by_checker=comparison is not None and self.only_corrected(version.number, comparison.against),
            accepted=version.number in self.accepted,
            rejected=version.number == self._document.manager.baseline and version.number in self._rejected,
            replaces_a_read_text=comparison is not None and self.was_read(comparison.against),
            critic=self._grade("critic", critique),
            judge=self._grade("judge", comparison),
        )

    def _clashes(self, version: Version) -> list[Blocker]:
        """A model's revision of a merge settles none of its clashes, so they pass down until a person has been."""
        number = version.number
        while not self.was_read(number) and (parent := self._origins[number].parent):
            number = parent
        settled = number != version.number and number in self.accepted
        return [] if settled else [clash(**one) for one in self._origins[number].clashes[:MOST_CLASHES]]

    def was_read(self, number: int) -> bool:
        origin = self._origins[number]
        return (origin.by_person and not origin.sender) or number in self.accepted

    @cached_property
    def accepted(self) -> set[int]:
        return accepted_by_a_person(self._document)

    @cached_property
    def _rejected(self) -> set[int]:
        return rejected_versions(self._document) if self._document.manager.last_action else set()

    @cached_property
    def brief(self) -> Brief:
        """As much of it as says what is left open."""
        edition = self._document.current
        return Brief(
            edition=edition.number,
            task=edition.task,
            rubric=edition.rubric.value,
            notes=open_notes(self._document),
            claims=tuple(row.value for row in claims_of(self._document)),
        )

    @cached_property
    def _origins(self) -> dict[int, _Origin]:
        rows = fetch(
            lambda id: Version.objects.filter(document=id).values_list(
                "number", "parent__number", "by_person", "model", "sender", "clashes"
            ),
            self._document,
        )
        return {row[0]: _Origin(*row[1:]) for row in rows}

    def only_corrected(self, number: int | None, since: int) -> bool:
        while number and number != since and self._origins[number].model == CHECKER:
            number = self._origins[number].parent
        return number == since

    def _grade(self, role: Role, row: Critique | Comparison | None) -> Grade | None:
        if not row or not row.server:
            return None
        if (key := (role, row.server, row.model)) not in self._grades:
            test = latest_test(*key)
            self._grades[key] = test.trust.grade if test else None
        return self._grades[key]
