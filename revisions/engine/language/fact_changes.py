"""What became of one text's facts in another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import regex
from rapidfuzz import fuzz

from revisions.engine.base.values import Value
from revisions.engine.language.facts import Fact, Facts, Kind, facts_of
from revisions.engine.language.meaning import content_words
from revisions.engine.text.prose import literal

# Keeps two unrelated long texts from costing every pair of facts.
_MOST_CANDIDATES = 200
_YEAR = regex.compile(r"(?:19|20)\d\d")


class FactChange(Value):
    kind: Kind
    old: str = ""
    new: str = ""
    own: bool = False
    """The old fact is the person's own."""
    asked: bool = False
    """The person named the new fact themselves, in the task, a note or a hand edit."""
    unsourced: bool = False
    """The new fact is in none of the inputs."""

    @property
    def change(self) -> Literal["added", "dropped", "changed"]:
        return "changed" if self.old and self.new else "added" if self.new else "dropped"

    @property
    def is_made_up(self) -> bool:
        """A new name may be common knowledge, which a number, a date or a link seldom is."""
        return self.unsourced and self.kind in ("number", "date", "link")


@dataclass(frozen=True)
class Inputs:
    """The texts that a fact may have come from."""

    owned: Sequence[str] = ()
    instructions: Sequence[str] = ()
    others: str = ""
    """The rubric, and the sources."""
    task: str = ""

    def own(self, fact: Fact) -> bool:
        return any(fact in facts_of(text) for text in self.owned)

    def asked(self, fact: Fact, instead_of: Fact | None = None) -> bool:
        if any(fact in facts_of(text) for text in self.instructions):
            return True
        in_task = fact in facts_of(self.task)
        if in_task and instead_of and fact.kind == "number" and fact.value.isdigit():
            return _is_about(self.task, instead_of, fact)
        return in_task

    def have(self, fact: Fact) -> bool:
        return self.own(fact) or self.asked(fact) or fact in facts_of(self.others)


def _is_about(task: str, old: Fact, new: Fact) -> bool:
    """Whether a task that has the new number means this figure: "shop 3" doesn't ask for "14 days" to be "3 days"."""
    counted = [word for word in (*new.after[:1], *new.before[-1:]) if content_words(word)][:1]
    return (
        old in facts_of(task)
        or any(map(facts_of(task).has_word, counted))
        or (all(_YEAR.fullmatch(fact.text) for fact in (old, new)) and 0 < int(new.text) - int(old.text) <= 2)
        or bool(regex.search(rf"(?<!\d )\bto {literal(new.text)}(?![ :-]?\w)", task))
    )


def fact_changes(old: str, new: str, inputs: Inputs) -> list[FactChange]:
    """What `new` added, dropped or changed."""
    return [
        FactChange(
            kind=kind,
            old=was.text if was else "",
            new=now.text if now else "",
            own=was is not None and inputs.own(was),
            asked=now is not None and inputs.asked(now, was),
            unsourced=now is not None and not inputs.have(now),
        )
        for kind, was, now in _pairs(facts_of(old), facts_of(new))
    ]


def _pairs(before: Facts, after: Facts) -> Iterator[tuple[Kind, Fact | None, Fact | None]]:
    # A figure can change while both values stay somewhere in the text: two swap places, or one is used twice.
    displaced = {
        (was.value, now.value): (was, now)
        for place, figures in before.figures.items()
        for was in figures[:1]
        for now in after.figures.get(place, [])[:1]
        if len(figures) == len(after.figures[place]) == 1 and was.value != now.value and was.kind == now.kind
        if was.kind == "number" or now not in before or was in after  # "1 May 2024" to "May 2024" only drops the day.
    }
    yield from ((was.kind, was, now) for was, now in displaced.values())
    explained = {value for pair in displaced for value in pair}
    dropped = [f for f in before if f not in after and f.kind != "placeholder" and f.value not in explained]
    added = [f for f in after if f not in before and f.value not in explained]
    for was in dropped:
        successor = max(added[:_MOST_CANDIDATES], key=lambda now: _likeness(was, now), default=None)
        if successor and _likeness(was, successor):
            added.remove(successor)
            yield was.kind, was, successor
        else:
            yield was.kind, was, None
    yield from ((now.kind, None, now) for now in added)


def _likeness(old: Fact, new: Fact) -> float:
    """Above zero if `new` seems to stand in for `old`."""
    if old.kind != new.kind or (old.kind == "name" and set(new.value.split()) < set(old.value.split())):
        return 0  # "Maria Lopez" to "Lopez" loses a part; it doesn't say something else.
    neighbours = (old.before[-1:] == new.before[-1:]) + (bool(old.after) and old.after[:1] == new.after[:1])
    if old.kind != "number":
        return neighbours + (fuzz.ratio(old.value, new.value) >= 70)
    around, now_around = {*old.before, *old.after}, {*new.before, *new.after}
    shared = len(around & now_around) / max(len(around), 1)
    return neighbours + (shared if shared >= 0.4 else 0)
