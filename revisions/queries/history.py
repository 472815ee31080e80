"""How a version came about: what changed and why, what became of each finding, and where a criterion got worse."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from revisions.engine.briefs.brief import Brief
from revisions.engine.evaluation.critique import Critiqued, Result
from revisions.engine.language.marks import Mark, marks
from revisions.engine.review.causes import Cause, Descent, causes
from revisions.engine.review.ledger import Entry, ledger
from revisions.engine.text.diff import Hunk, hunks, leaving
from revisions.engine.text.edits import Edit, apply_edits
from revisions.models import Comparison, Critique, Document, Version
from revisions.queries.control import dismissals_of
from revisions.queries.documents import brief_of, parents_of
from revisions.queries.review import critiques_of

# How far back causes and findings are followed.
MOST_ANCESTORS = 20


@dataclass
class Change:
    number: int
    hunks: list[Hunk] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    causes: list[Cause] | None = None
    """None where that can't be known."""

    @property
    def unrequested(self) -> bool:
        return self.causes == []


def ancestry(parents: dict[int, int | None], number: int | None) -> Iterator[int]:
    """The version, its parent, and so on."""
    while number:
        yield number
        number = parents[number]


def picked_text(old: Version, new: Version, leave: Collection[int]) -> str:
    return apply_edits(old.text, leaving(new.text, hunks(old.text, new.text), set(leave)))


class History:
    """Of one version, beside another if there is one."""

    def __init__(self, document: Document, new: Version, old: Version | None = None) -> None:
        self.document, self.new, self.old = document, new, old

    @cached_property
    def brief(self) -> Brief:
        return brief_of(self.document, self.new.number)

    @cached_property
    def parents(self) -> dict[int, int | None]:
        return parents_of(self.document)

    @cached_property
    def hunks(self) -> list[Hunk]:
        return hunks(self.old.text, self.new.text) if self.old else []

    @cached_property
    def marks(self) -> list[Mark]:
        return marks(self.brief.inputs, (self.old or self.new).text, self.new.text, self.hunks)

    @cached_property
    def changes(self) -> list[Change]:
        reasons, changes = self._causes(), dict[int, Change]()
        for hunk in self.hunks:
            changes.setdefault(hunk.change, Change(hunk.change, causes=reasons.get(hunk.change))).hunks.append(hunk)
        for mark in self.marks:
            side, place = ("old", mark.old_place) if mark.old_place else ("new", mark.new_place)
            assert place
            index = bisect_left(self.hunks, place.start, key=lambda hunk: getattr(hunk, side).end)
            for hunk in (hunk for hunk in self.hunks[index : index + 1] if place.touches(getattr(hunk, side))):
                changes[hunk.change].marks.append(mark)
        return list(changes.values())

    @cached_property
    def ledger(self) -> list[Entry]:
        steps = [Critiqued(v.value, made[-1].value) for v in self.lineage if (made := self._critiques_of(v))]
        return ledger(steps, dismissals_of(self.document))

    @cached_property
    def critiques(self) -> list[Critique]:
        """Of both versions, and of the new one's ancestors."""
        numbers = [version.number for version in (*self.lineage, self.old) if version]
        return list(critiques_of(self.document, *numbers))

    @cached_property
    def lineage(self) -> list[Version]:
        numbers = list(ancestry(self.parents, self.new.number))[: MOST_ANCESTORS + 1]
        return list(self.document.versions.filter(number__in=numbers).select_related("author"))

    def _critiques_of(self, version: Version) -> list[Critique]:
        return [row for row in self.critiques if row.version_id == version.pk]

    def _causes(self) -> dict[int, list[Cause]]:
        if not self.old or self.old not in self.lineage:
            return {}
        line, notes = self.lineage[self.lineage.index(self.old) :], [n.value for n in self.document.notes.all()]
        editions = list(self.document.editions.select_related("rubric").defer("task", "material").order_by("number"))
        steps = []
        for parent, child in pairwise(line):
            told = [row.value for row in self._critiques_of(parent) if row.created_at <= child.created_at]
            edition = next((row for row in editions[::-1] if row.created_at <= child.created_at), editions[0])
            step = Descent(
                old=parent.text,
                new=child.text,
                edits=sorted(map(Edit.model_validate, child.edits), key=lambda edit: edit.end),
                critique=told[-1] if told else None,
                rubric=edition.rubric.value,
                by=child.who or "a person" if child.by_person and not child.picked else "",
            )
            steps.append(step)
        return causes(steps, notes, self.hunks)


@dataclass(frozen=True)
class Cell:
    version: int
    result: Result | None
    regression: bool
    """It is worse here than in the version's parent."""


def grid(document: Document, numbers: list[int]) -> list[tuple[str, list[Cell]]]:
    """Each criterion, under its latest name. A parent that was never critiqued is passed over for its own."""
    parents, pks = parents_of(document), dict(document.versions.values_list("pk", "number"))
    critiques = {pks[row.version_id]: row.value for row in critiques_of(document, *numbers, *map(parents.get, numbers))}
    compared = Comparison.objects.filter(version__document=document, version__number__in=numbers)
    worse = {
        (pks[version], against): {row["key"] for row in results if row["verdict"] == "worse"}
        for version, against, results in compared.values_list("version", "against", "results")
    }
    names = {result.key: result.criterion for critique in critiques.values() for result in critique.results}

    def cell(key: str, number: int) -> Cell:
        before = next((n for n in ancestry(parents, parents[number]) if n in critiques), 0)
        was, now = (critiques[n].result(key) if n in critiques else None for n in (before, number))
        broke = bool(was and now and (was.status, now.status) == ("pass", "fail"))
        return Cell(number, now, broke or key in worse.get((number, before), ()))

    return [(name, [cell(key, number) for number in numbers]) for key, name in names.items()]
