"""Checks on how a text is written: its sentences, letter case and punctuation."""

from typing import Annotated, Literal

import regex
from pydantic import Field

from revisions.engine.base.phrasing import counted, listed
from revisions.engine.rubrics.checks.base import MOST_SPANS, Amount, Check, Number, Outcome
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit


class SentenceLength(Check):
    kind: Literal["sentence_length"]
    max: Annotated[Amount, Field(ge=1)]

    def describe(self) -> str:
        return f"no sentence over {counted(self.max, 'words')}"

    def run(self, text: str, own: str | None) -> Outcome:
        lengths = [(len(prose.words(sentence)), sentence) for sentence in prose.sentences(text)]
        longest = max((length for length, _ in lengths), default=0)
        detail = f"The longest sentence has {counted(longest, 'words')}"
        if not (over := [(length, sentence) for length, sentence in lengths if length > self.max]):
            return Outcome(detail=f"{detail}.", measure=str(longest))
        return Outcome(
            detail=f"{detail}; none should have more than {self.max}.",
            misses={"": sum(length - self.max for length, _ in over)},
            spans=tuple(
                span for _, sentence in over[:MOST_SPANS] for span in prose.find_phrase(sentence[:2000], text)[:1]
            ),
            measure=str(longest),
        )


class ReadingGrade(Check):
    kind: Literal["reading_grade"]
    throughout = ("reading_grade",)
    max: Annotated[Number, Field(ge=0, le=100)]

    def describe(self) -> str:
        return f"a reading grade of {self.max:g} or lower"

    def run(self, text: str, own: str | None) -> Outcome:
        sentences = prose.sentences(text)
        words = [word for sentence in sentences for word in prose.words(sentence)]
        if not words:
            return Outcome(detail="It has no sentences to grade.", undecided=True)
        syllables = sum(map(self._syllables, words))
        grade = round(0.39 * len(words) / len(sentences) + 11.8 * syllables / len(words) - 15.59, 1)
        detail = f"Its Flesch–Kincaid grade is {grade:g}"
        if grade <= self.max:
            return Outcome(detail=f"{detail}.", measure=f"{grade:g}")
        detail += f"; it should be {self.max:g} or lower. Shorter sentences and shorter words bring it down."
        return Outcome(detail=detail, misses={"": grade - self.max}, measure=f"{grade:g}")

    @staticmethod
    def _syllables(word: str) -> int:
        letters = regex.sub(r"[^a-z]", "", word.lower())
        spoken = regex.sub(r"(?<![^aeiou]l)(?:e|(?<![scxzgh])es|(?<![td])ed)$", "", letters)
        return len(regex.findall(r"[aeiouy]+", spoken)) or 1


# In another case, milligrams are megagrams, and a capital µ reads as M.
_UNIT = regex.compile(r"(?<=\d ?)(?:[µμmkMG](?:g|l|L|m|s|A|V|W|Wh|Hz|B|b|Pa|J)|°[CF])\b")


class LetterCase(Check):
    kind: Literal["lower_case", "upper_case"]
    throughout = ("lower_case", "upper_case")
    labels = {"lower_case": "all in lower case", "upper_case": "all in capitals"}

    def describe(self) -> str:
        return "only lower-case letters" if self.kind == "lower_case" else "only CAPITAL letters"

    def run(self, text: str, own: str | None) -> Outcome:
        if not (wrong := self.correct(text)):
            return Outcome(detail=f"It has {self.describe()}.")
        letters = sum(edit.end - edit.start for edit in wrong)
        other = counted(letters, "capital letters" if self.kind == "lower_case" else "lower-case letters")
        return Outcome(detail=f"It has {other}; it should have {self.describe()}.", misses={"": letters})

    def correct(self, text: str) -> list[Edit]:
        return self._changes(_UNIT.sub(lambda unit: "§" * len(unit[0]), prose.masked(text)))

    def tidy(self, text: str) -> list[Edit]:
        return self._changes(regex.sub("[µμ]", "§", prose.masked(text)))

    def _changes(self, text: str) -> list[Edit]:
        wrong, right = ("Lowercased", str.lower) if self.kind == "lower_case" else ("Uppercased", str.upper)
        found = regex.finditer(rf"\p{{Changes_When_{wrong}}}+", text)
        return [Edit(start=run.start(), end=run.end(), text=right(run[0])) for run in found]


MarkName = Literal[
    "commas",
    "semicolons",
    "colons",
    "em dashes",
    "exclamation marks",
    "question marks",
    "parentheses",
    "square brackets",
    "emoji",
    "hashtags",
]
_MARKS: dict[MarkName, str] = {
    "commas": "[,，、،]",
    "semicolons": "[;；؛]",
    "colons": r"(?<!\d|[-|] ?):|(?<=\d):(?!\d)|：",
    "em dashes": "—",
    "exclamation marks": r"[!！](?![\[=])",
    "question marks": "[?？؟]",
    "parentheses": r"(?<!\])[(（]",
    "square brackets": r"\[(?![^\[\]\n]*+\]\()",
    "hashtags": r"(?<![\w&#/])[#＃](?=\d*\p{L})\w+",
    "emoji": r"(?=\p{Emoji_Presentation}|.\uFE0F)\X",
}
_OPENERS = (
    "additionally|also|besides|consequently|finally|first|firstly|furthermore|instead|lastly|meanwhile|moreover|next"
    "|now|overall|second|secondly|similarly|so|sometimes|then|therefore|third|thus|today|ultimately|unfortunately|yet"
    "|for example|for instance|in addition|in conclusion|in contrast|in fact|in summary|as a result"
)
# Without one of these, a sentence reads the same. Those that part a list or set off a clause are left to the writer.
_OPTIONAL_COMMA = regex.compile(
    r",(?= (?:and|but|or|nor|yet|so|as well as|such as|too)\b|[ \t*]*\r?$)|(?<=\d),(?=\d{3}\b)"
    rf"|(?<=(?:^|[.!?] |^[-*] )(?:{_OPENERS})),(?= )|(?<=\p{{L}} \d\d?),(?= \d{{4}}\b)",
    regex.IGNORECASE | regex.MULTILINE,
)
# Not that of a name such as Yahoo!, or of a factorial.
_EXCLAMATION = regex.compile(r"(?<=\p{L}{2})!+(?=[\"”’*_)]*[ \t]*\r?$)|(?<=\b\p{Ll}{2,})!+(?= \p{Lu})", regex.M)


class Punctuation(Check):
    kind: Literal["punctuation"]
    marks: Annotated[tuple[MarkName, ...], Field(min_length=1, title="Ban these, or allow at most so many")]
    max: Amount = 0
    labels = {"punctuation": "banned punctuation"}

    def describe(self) -> str:
        if not self.max:
            return f"no {listed(self.marks, last='or')}"
        return f"at most {listed(counted(self.max, mark) for mark in self.marks)}"

    @property
    def banned(self) -> str:
        """The plain characters that may not occur at all."""
        characters = {"commas": ",", "semicolons": ";", "colons": ":", "em dashes": "—", "exclamation marks": "!"}
        return "" if self.max else "".join(characters.get(mark, "") for mark in self.marks)

    def run(self, text: str, own: str | None) -> Outcome:
        found = {mark: list(regex.finditer(_MARKS[mark], prose.masked(text))) for mark in self.marks}
        over = {mark: places for mark, places in found.items() if len(places) > self.max}
        if not over:
            return Outcome(detail=f"It has {self.describe()}.")
        has = listed(counted(len(places), mark) for mark, places in over.items())
        return Outcome(
            detail=f"It has {has}; it should have {self.describe()}.",
            misses={mark: len(places) - self.max for mark, places in over.items()},
            spans=tuple(prose.Span(*p.span()) for places in over.values() for p in places[self.max :])[:MOST_SPANS],
        )

    def correct(self, text: str) -> list[Edit]:
        return [edit for edit in self._calmed(text) if not prose.is_quoted(text, prose.Span(edit.start, edit.end))]

    def tidy(self, text: str) -> list[Edit]:
        return self._calmed(text) + self._replace("commas", _OPTIONAL_COMMA, "", text)

    def _calmed(self, text: str) -> list[Edit]:
        return [] if "¡" in text else self._replace("exclamation marks", _EXCLAMATION, ".", text)

    def _replace(self, mark: MarkName, pattern: regex.Pattern[str], new: str, text: str) -> list[Edit]:
        places = pattern.finditer(prose.masked(text)) if mark in self.marks and not self.max else ()
        return [Edit(start=found.start(), end=found.end(), text=new) for found in places]
