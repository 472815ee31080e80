"""Chooses the preferences and examples that a run is given, within a budget of tokens."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import PRIVATE, Brief
from revisions.engine.language.fact_places import located_facts
from revisions.engine.language.relevance import Index
from revisions.engine.preferences.reading import clauses_of, is_settled_by
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, apply_edits

# From the narrowest.
Scope = Literal["document", "rubric", "person", "workspace"]
SCOPES: tuple[Scope, ...] = get_args(Scope)

MOST_TOKENS = 2000
MOST_EXAMPLES = 2
NO_ROOM = "There was no room for it."


class Preference(Value):
    id: str
    text: str
    scope: Scope

    @property
    def in_public(self) -> str:
        return PRIVATE if self.scope == "person" else self.text


class Example(Value):
    document: str
    title: str
    text: str
    about: str = ""
    """Its task, by which it is found."""


class LeftOut(Value):
    what: str
    why: str


class Taste(Value):
    preferences: tuple[Preference, ...] = ()
    examples: tuple[Example, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    """In words that anyone in the workspace may read."""

    def applied_to(self, brief: Brief) -> Brief:
        return brief.model_copy(
            update={
                "preferences": tuple(preference.text for preference in self.preferences),
                "private": tuple(
                    dict.fromkeys(part for p in self.preferences if p.scope == "person" for part in _quotable(p.text))
                ),
                "examples": tuple(example.text for example in self.examples),
            }
        )


def _quotable(text: str) -> list[str]:
    """A model may quote the whole or a clause, and in JSON."""
    parts = [text, *(clause for clause in clauses_of(text) if " " in clause)]
    straight = [prose.straight(part) for part in parts]
    return [
        *parts,
        *(json.dumps(part, ensure_ascii=only)[1:-1] for part in (*parts, *straight) for only in (True, False)),
    ]


def budget(context: int) -> int:
    return min(context // 5, MOST_TOKENS)


def choose(brief: Brief, context: int, preferences: Sequence[Preference], examples: Sequence[Example]) -> Taste:
    """The narrower first, then the more relevant; examples get the room that is left."""
    room, kept, shown, left_out = budget(context), list[Preference](), list[Example](), list[LeftOut]()
    query = f"{brief.task} {brief.rubric.name} {brief.original[:2000]}"
    if sum(prose.estimate_tokens(preference.text) for preference in preferences) > room:
        scores = dict(zip(preferences, Index([p.text for p in preferences]).scores(query), strict=True))
        preferences = sorted(preferences, key=lambda preference: -scores[preference])
    for preference in sorted(preferences, key=lambda preference: SCOPES.index(preference.scope)):
        narrower = (other for other in kept if other.scope != preference.scope)
        if any(is_settled_by(preference.text, other.text) for other in narrower):
            left_out.append(LeftOut(what=preference.in_public, why="A narrower preference repeats or opposes it."))
        elif (cost := prose.estimate_tokens(preference.text)) > room:
            left_out.append(LeftOut(what=preference.in_public, why=NO_ROOM))
        else:
            kept.append(preference)
            room -= cost
    for rank, example in enumerate(_by_relevance(query, examples)):
        if len(shown) == MOST_EXAMPLES:
            break
        fits = prose.estimate_tokens(example.text) <= 2 * room  # Or else it isn't worth scanning.
        if fits and (cost := prose.estimate_tokens(text := without_facts(example.text, brief))) <= room:
            shown.append(example.model_copy(update={"text": text, "about": ""}))
            room -= cost
        elif rank < MOST_EXAMPLES:
            left_out.append(LeftOut(what=f"The example “{example.title}”", why=NO_ROOM))
    return Taste(preferences=tuple(kept), examples=tuple(shown), left_out=tuple(left_out))


def _by_relevance(query: str, examples: Sequence[Example]) -> list[Example]:
    index = Index([f"{example.about} {example.text[:4000]}" for example in examples])
    return [examples[place] for place in index.best(query, 5 * MOST_EXAMPLES)]


def without_facts(text: str, brief: Brief) -> str:
    """A model can't copy a figure or a name that it never saw. Those that are this document's own stay."""
    inputs = brief.inputs
    foreign = (
        (place, fact) for place, fact in located_facts(text) if fact.kind != "placeholder" and not inputs.have(fact)
    )
    gaps = (Edit(start=place.start, end=place.end, text=f"[{fact.kind}]") for place, fact in foreign)
    return apply_edits(text, _apart(gaps))


def _apart(edits: Iterable[Edit]) -> list[Edit]:
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept
