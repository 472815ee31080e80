"""Checks on a text's parts: headings, a title, a postscript, and parts with a divider between them."""

from itertools import pairwise
from typing import Annotated, Literal

import regex
from pydantic import Field, StringConstraints

from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.rubrics.checks.base import Check, Outcome, Phrases, Ranged
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit

Mark = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40, pattern=r"^[^\r\n]*$")]
_LABEL = regex.compile(
    r"(?i)(^|(?<!\s)\s*\n(?:[-*_]{3,}+\s*\n)?)[#*_ ]{0,9}(?:alternative|answer|option|response|version) (?:\d+|[a-e])\b"
)


class Headings(Check):
    kind: Literal["headings"]
    titles: Phrases = Field(title="Headings, one a line")

    def describe(self) -> str:
        return f"has the Markdown headings {listed(map(quoted, self.titles), 500)}, in that order"

    def run(self, text: str, own: str | None) -> Outcome:
        present = [self.normal(block.text) for block in prose.structure(text).blocks if block.kind == "heading"]
        if missing := [title for title in self.titles if self.normal(title) not in present]:
            detail = f"It has no heading {listed(map(quoted, missing), 40, 'or')}. A heading line starts with #."
            return Outcome(detail=detail, misses={**dict.fromkeys(missing, 1), "": 1})
        remaining = iter(present)
        if all(self.normal(title) in remaining for title in self.titles):
            return Outcome(detail="Every heading is there, in order.")
        return Outcome(detail=f"The headings should come in the order {listed(self.titles, 40)}.", misses={"": 1})

    def correct(self, text: str) -> list[Edit]:
        """A line that is nothing but a wanted title lacks only its #."""
        wanted = set(map(self.normal, self.titles))
        return [
            Edit(start=line.start(), end=line.end(), text=f"## {title}")
            for line in regex.finditer(r"(?m)^(?! *\* )[^#\r\n]+(?=\r?$)(?!\r?\n[-=]{3})", prose.masked(text))
            if self.normal(title := line[0].strip("*_: ")) in wanted
        ]

    @staticmethod
    def normal(title: str) -> str:
        return regex.sub(r"^[#\s]*(?:\d+[.)] )?|:$", "", prose.folded(title)).casefold()


class Title(Check):
    kind: Literal["title"]
    before: Mark | None = Field(default=None, title="Mark before the title (none means a heading)")
    after: Mark | None = Field(default=None, title="Mark after the title")

    def describe(self) -> str:
        return f"has a title, written as {self.written('…')}" if self.before or self.after else "opens with a title"

    def written(self, title: str) -> str:
        return f"{self.before or ''}{title}{self.after or ''}" if self.before or self.after else f"# {title}"

    def run(self, text: str, own: str | None) -> Outcome:
        if self.before or self.after:
            titles = [found[1] for found in self.marked(text)]
        else:
            titles = [block.text for block in prose.structure(text).blocks[:1] if block.kind == "heading"]
        if any(map(self.is_one, titles)):
            return Outcome(detail="It has a title.")
        return Outcome(detail=f"It has no title. Write one as {self.written('…')}.", misses={"": 1})

    def correct(self, text: str) -> list[Edit]:
        """A first line that is a title in some other notation."""
        labelled = r"#+ |[*<]*title>*:?\** *(?<=[:>]\** *)"
        alone = r"(?=(?:\*\*[^*\n]+\*\*|<<.+>>" + (r"|<[^!=/\n]+>" if self.before == "<<" else "") + r")\r?\n)"
        found = regex.match(rf"\s*(?:{labelled}|{alone})([^\r\n]{{1,100}})(?=\r?\n)", text, regex.I)
        title = found[1].strip('*_#"“”<>: ') if found else ""
        return [Edit(start=0, end=found.end(), text=self.written(title))] if found and self.is_one(title) else []

    def marked(self, text: str) -> list[regex.Match[str]]:
        before, after = regex.escape(self.before or "") or "^", regex.escape(self.after or "") or "$"
        return list(regex.finditer(rf"(?m){before}([^\n]{{1,200}}?){after}", text))

    @staticmethod
    def is_one(title: str) -> bool:
        return [word.casefold() for word in regex.findall(r"\w+", title)] not in ([], ["title"])


class Postscript(Check):
    kind: Literal["postscript"]
    marker: Mark = "P.S."

    def describe(self) -> str:
        return f"has a postscript that starts with {quoted(self.marker)}"

    def run(self, text: str, own: str | None) -> Outcome:
        marker = r"\. ?".join(map(regex.escape, self.marker.split(".")))
        if regex.search(
            rf"(?={marker})(?<![\w.]|\A\W{{0,99}}|\b(?-i:\p{{Ll}}{{1,40}}) ){marker}(?!(?<=\w)\w)\W{{0,9}}\w",
            text,
            regex.I,
        ):
            return Outcome(detail="It has a postscript.")
        return Outcome(detail=f"It has no postscript that starts with {quoted(self.marker)}.", misses={"": 1})

    def correct(self, text: str) -> list[Edit]:
        """A postscript under another marker."""
        found = regex.finditer(r"(?m)^(?:(?:P\.? ?)++S\b[.:]*|(?:p\.? ?)++s[.:]+|[Pp]ostscript:)", prose.masked(text))
        return [Edit(start=last.start(), end=last.end(), text=self.marker) for last in list(found)[-1:]]


class Divided(Ranged):
    """`parts` are pieces of one text; `alternatives` are different answers to the same task."""

    kind: Literal["parts", "alternatives"]
    shaping = ("parts", "alternatives")
    divider: Mark = Field(default="---", title="Dividing line (--- by default)")
    labels = {"parts": "parts, with a divider", "alternatives": "alternatives, with a divider"}

    def describe(self) -> str:
        return f"{self.bounds(self.kind)}, with a line of {self.divider} between them"

    def pieces(self, text: str) -> list[str]:
        pieces = regex.split(rf"(?<!\S|\| ){regex.escape(self.divider)}(?!\S)", text)
        return [piece.strip() for piece in pieces]

    def joined(self, pieces: list[str]) -> str:
        return f"\n\n{self.divider}\n\n".join(pieces)

    def run(self, text: str, own: str | None) -> Outcome:
        pieces = self.pieces(text)
        filled = [prose.folded(piece).casefold() for piece in pieces if prose.words(piece)]
        outcome = self.outcome(len(filled), self.kind)
        if outcome.misses:
            return outcome.model_copy(update={"detail": f"{outcome.detail} A line of {self.divider} divides them."})
        if not all(pieces[1:-1]):
            return Outcome(detail="Two dividers have nothing between them.", misses={self.kind: 0.5})
        if self.kind == "alternatives" and len(set(filled)) < len(filled):
            return Outcome(detail="Two of the alternatives are the same.", misses={self.kind: 0.5})
        return outcome

    def correct(self, text: str) -> list[Edit]:
        """The right number of paragraphs lacks only the dividers. Alternatives have to be labelled as such."""
        labels = list(_LABEL.finditer(text))
        if self.kind == "alternatives" and len(labels) > 1 and not self.distance(len(labels)):
            return [Edit(start=label.start(), end=label.end(1), text=self.joined(["", ""])) for label in labels[1:]]
        spans = prose.structure(text).paragraphs
        gaps = [prose.Span(one.end, other.start) for one, other in pairwise(spans)]
        if self.kind != "parts" or self.distance(len(spans)) or any(prose.words(text[slice(*gap)]) for gap in gaps):
            return []
        return [Edit(start=start, end=end, text=self.joined(["", ""])) for start, end in gaps]
