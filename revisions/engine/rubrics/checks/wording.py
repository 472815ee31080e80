"""Checks for exact wording in a given place."""

from collections.abc import Callable
from typing import Annotated, Literal

import regex
from pydantic import Field
from rapidfuzz import fuzz

from revisions.engine.base.phrasing import quoted
from revisions.engine.rubrics.checks.base import Amount, Check, Outcome, Phrase
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, deletion

# Out of 100: this alike, a passage is an attempt at the wording, and adding the wording too would say it twice.
_NEAR_COPY = 85


class Wording(Check):
    kind: Literal["starts_with", "ends_with", "verbatim"]
    shaping = ("starts_with",)
    text: Phrase = Field(title="Exact wording")

    def describe(self) -> str:
        verb = {"starts_with": "starts with", "ends_with": "ends with", "verbatim": "contains"}[self.kind]
        return f"{verb} the exact words {quoted(self.text, 2000)}"

    def run(self, text: str, own: str | None) -> Outcome:
        tests: dict[str, Callable[[str, str], bool]] = {
            "starts_with": str.startswith,
            "ends_with": str.endswith,
            "verbatim": str.__contains__,
        }
        if any(tests[self.kind](prose.folded(form), prose.folded(self.text)) for form in (text, prose.plain(text))):
            return Outcome(detail="The wording is there.")
        return Outcome(detail=f"It should be a text that {self.describe()}.", misses={"": 1})

    def correct(self, text: str) -> list[Edit]:
        return self._in_place_of(text, self._copy(text))

    def tidy(self, text: str) -> list[Edit]:
        return self._in_place_of(text, self._copy(text) or self._near_copy(text))

    def _in_place_of(self, text: str, copy: prose.Span | None) -> list[Edit]:
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        if not prose.words(self.text):
            return [] if self.kind == "verbatim" else [self._added(text, start, end, self._gap_for_a_mark(text))]
        if copy and (self.kind == "verbatim" or not self._beyond(text, copy).strip("*_#> \r\n")):
            return [Edit(start=copy.start, end=copy.end, text=self.text)]
        if copy and not prose.words(self._beyond(text, copy)):
            start, end = (start, copy.end) if self.kind == "starts_with" else (copy.start, end)
            return [Edit(start=start, end=end, text=self.text)]
        if self.kind == "verbatim" or not self.stands_alone:
            return []
        added = self._added(text, start, end, "\n\n")
        return [added, deletion(text, copy)] if copy and copy in prose.sentence_spans(text) else [added]

    @property
    def stands_alone(self) -> bool:
        """A whole sentence can be added as it is. "The" or "Dear team," has to be worked in."""
        return prose.is_finished(self.text) or len(prose.words(self.text)) >= 6

    def _beyond(self, text: str, copy: prose.Span) -> str:
        return text[: copy.start] if self.kind == "starts_with" else text[copy.end :]

    def _gap_for_a_mark(self, text: str) -> str:
        """On the same line, a quotation mark would undo a heading, a bullet or a fence."""
        line = (text.strip().splitlines() or [""])[0 if self.kind == "starts_with" else -1]
        marks = f"{prose.LIST_MARK}|#|```" if self.kind == "starts_with" else r"[-*_]{3}|```"
        return "\n" if regex.match(marks, line) else ""

    def _added(self, text: str, start: int, end: int, gap: str) -> Edit:
        if self.kind == "starts_with":
            return Edit(start=0, end=start, text=self.text + gap)
        return Edit(start=end, end=len(text), text=gap + self.text)

    def _copy(self, text: str) -> prose.Span | None:
        """A passage that differs in letter case and punctuation only."""
        words = regex.findall(r"\w+", self.text)
        # "US" is not "us".
        if not words or (self.kind == "verbatim" and len(words) < 3 and not regex.search(r"\p{Ll}\p{Lu}", self.text)):
            return None
        pattern = r"(?<!\w)" + r"\W+".join(map(prose.literal, words)) + r"(?!\w)"
        pattern += r"[.!?,\"”]*" if regex.search(r"\W$", self.text) else ""
        pattern = (r"[\"“]?" if regex.match(r"\W", self.text) else "") + pattern
        if prose.is_finished(self.text):
            pattern = rf"(?<![\w,] ){pattern}(?:(?<=[.!?\"”])|(?![^\n]*\w))"
        flags = regex.I | regex.REVERSE if self.kind == "ends_with" else regex.I
        found = regex.search(pattern, prose.masked(text), flags)
        return prose.Span(*found.span()) if found else None

    def _near_copy(self, text: str) -> prose.Span | None:
        """Sentences at the start or end that differ by a few letters."""
        if self.kind == "verbatim" or not self.stands_alone or not (spans := prose.sentence_spans(text)):
            return None
        runs = (
            [prose.Span(spans[0].start, span.end) for span in spans[:12]]
            if self.kind == "starts_with"
            else [prose.Span(span.start, spans[-1].end) for span in spans[-12:]]
        )
        score, best = max((fuzz.ratio(text[slice(*run)].casefold(), self.text.casefold()), run) for run in runs)
        return best if score >= _NEAR_COPY else None


class ParagraphStart(Check):
    kind: Literal["paragraph_starts_with"]
    paragraph: Annotated[Amount, Field(ge=1, title="Number of the paragraph")]
    text: Phrase

    def describe(self) -> str:
        return f"paragraph {self.paragraph:,} starts with {quoted(self.text, 2000)}"

    def run(self, text: str, own: str | None) -> Outcome:
        for span in prose.structure(text).paragraphs[self.paragraph - 1 :][:1]:
            passage = text[span.start : span.end]
            if any(not prose.words(passage[: found.start]) for found in prose.find_phrase(self.text, passage)[:1]):
                return Outcome(detail="The wording is there.")
        return Outcome(detail=f"It should be a text whose {self.describe()}.", misses={"": 1})
