"""Checks on how many of something a text has."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal

import regex
from pydantic import Field

from revisions.engine.rubrics.checks.base import Outcome, Ranged
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit
from revisions.engine.text.placeholders import PLACEHOLDER, placeholders_in

_LIST_MARK = regex.compile(rf"[ \t>]*({prose.LIST_MARK})")
_QUOTED_OR_LISTED = regex.compile(rf" *(?:>|{prose.LIST_MARK})")

COUNTERS: dict[str, Callable[[str], int]] = {
    "words": prose.word_count,
    "characters": prose.character_count,
    "sentences": lambda text: len(prose.sentences(text)),
    "paragraphs": lambda text: len(prose.structure(text).paragraphs),
    "bullets": lambda text: len(prose.structure(text).bullets),
}


class Count(Ranged):
    def describe(self) -> str:
        return self.bounds(self.kind)

    def count(self, text: str) -> int:
        return COUNTERS[self.kind](text)

    def excess(self, text: str) -> int:
        return 0 if self.max is None else max(self.count(text) - self.max, 0)

    def run(self, text: str, own: str | None) -> Outcome:
        return self.outcome(self.count(text), self.kind)


class Length(Count):
    kind: Literal["words", "characters", "sentences", "paragraphs"]
    throughout = ("words", "characters")
    shaping = ("sentences", "paragraphs")

    def correct(self, text: str) -> list[Edit]:
        """There is only one way to make several paragraphs of running text into one."""
        spans = prose.structure(text).paragraphs
        running = {block.source.start for block in prose.structure(text).blocks if block.kind == "prose"}
        plain = all(start in running and not _QUOTED_OR_LISTED.match(text, start) for start, _ in spans)
        gaps = [(one.end, other.start) for one, other in pairwise(spans)]
        joinable = all(text[start:end].isspace() and text[start - 1] in '.!?"”' for start, end in gaps)
        if (self.kind, self.max) == ("paragraphs", 1) and plain and joinable:
            return [Edit(start=start, end=end, text=" ") for start, end in gaps]
        return []


class Bullets(Count):
    kind: Literal["bullets"]
    marker: Literal["-", "*"] | None = Field(default=None, title="Starts with")
    shaping = ("bullets",)

    def describe(self) -> str:
        return super().describe() + (f", each a line that starts with “{self.marker} ”" if self.marker else "")

    def items(self, text: str) -> list[prose.Span]:
        """A rubric that names the marker doesn't mean numbered steps."""
        return [item for item in prose.structure(text).bullets if not (self.marker and _mark(text, item)[:1].isdigit())]

    def count(self, text: str) -> int:
        return len(self.items(text))

    def run(self, text: str, own: str | None) -> Outcome:
        outcome = super().run(text, own)
        if outcome.misses or not self.correct(text):
            return outcome
        detail = f"Each bullet should start with “{self.marker} ”."
        return Outcome(detail=detail, misses={self.kind: 0.5}, measure=outcome.measure)

    def correct(self, text: str) -> list[Edit]:
        return self._with_the_marker(text, self.items(text))

    def tidy(self, text: str) -> list[Edit]:
        """The right number of items, numbered or run together on one line."""
        inline = list(regex.finditer(r"(?<=\S) [*•] (?=\p{Lu})", prose.masked(text)))
        if not self.count(text) and not self.distance(len(inline)):
            return [Edit(start=mark.start(), end=mark.end(), text=f"\n{self.marker or '-'} ") for mark in inline]
        return self._with_the_marker(text, self.items(text) or list(prose.structure(text).bullets))

    def _with_the_marker(self, text: str, items: list[prose.Span]) -> list[Edit]:
        marks = [found for start, _ in items if (found := _LIST_MARK.match(text, start)) and found[1] != self.marker]
        if not self.marker or self.distance(len(items)):
            return []
        return list({Edit(start=found.start(1), end=found.end(1), text=self.marker) for found in marks})


def _mark(text: str, item: prose.Span) -> str:
    return found[1] if (found := _LIST_MARK.match(text, item.start)) else ""


_MARKED = {
    "placeholders": ("placeholders in [square brackets]", PLACEHOLDER),
    "highlights": (
        "highlights in *asterisks*",
        regex.compile(
            r"(?<![*\\\d])(\*{1,3})(?=[^\s*])[^*\n]*[^\s*]\1|(?<![\w\\])(_{1,2})(?=[^\s_])[^_\n]*[^\s_]\2(?!\w)"
        ),
    ),
    "capital_words": ("words in CAPITALS", regex.compile(r"(?<![\w'’-])\p{Lu}(?:[-'’]?[\p{Lu}\d])+(?![\w-])")),
}


class Marked(Ranged):
    """Passages that stand out from the running text."""

    kind: Literal["placeholders", "highlights", "capital_words"]
    labels = {"capital_words": "words in capitals"}

    def describe(self) -> str:
        return self.bounds(_MARKED[self.kind][0])

    def places(self, text: str) -> list[prose.Span]:
        if self.kind == "placeholders":
            return placeholders_in(text)
        return [prose.Span(*found.span()) for found in _MARKED[self.kind][1].finditer(prose.masked(text))]

    def run(self, text: str, own: str | None) -> Outcome:
        places = self.places(text)
        return self.outcome(len(places), _MARKED[self.kind][0], places)
