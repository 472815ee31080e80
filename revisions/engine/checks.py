"""The kinds of check. To add one, write its class and name it in `AnyCheck`; forms and files follow its fields."""

import json
import math
import subprocess
import sys
from collections.abc import Callable
from typing import Annotated, Any, Literal, NoReturn, Self, get_args

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator
from pydantic_core import to_jsonable_python

from revisions.engine import prose
from revisions.engine.facts import facts_of
from revisions.engine.phrasing import counted, listed, quoted
from revisions.engine.values import Value

PATTERN_SECONDS = 1.0
SCHEMA_SECONDS = 5.0


def _no_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("This should be a number")
    return value


Number = Annotated[float, BeforeValidator(_no_boolean)]
Amount = Annotated[int, Field(ge=0, le=10**9), BeforeValidator(_no_boolean)]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Phrases = Annotated[tuple[Phrase, ...], Field(min_length=1, max_length=500)]
Status = Literal["pass", "fail", "unknown"]


class Outcome(Value):
    detail: str
    misses: dict[str, float] = {}
    """How far off each part is. Parts are compared one by one, so a gain can't hide a loss."""
    spans: tuple[prose.Span, ...] = ()
    measure: str = ""
    undecided: bool = False

    @property
    def status(self) -> Status:
        return "unknown" if self.undecided else "fail" if self.misses else "pass"


class Check(Value):
    def describe(self) -> str:
        raise NotImplementedError

    def run(self, text: str, own: str | None) -> Outcome:
        """`own` is the person's own draft, or None where there is no telling."""
        raise NotImplementedError


class Ranged(Check):
    min: Amount | None = None
    max: Amount | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("Give a min, a max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"The min ({self.min}) is above the max ({self.max})")
        return self

    def distance(self, number: int) -> int:
        return max((self.min or 0) - number, 0 if self.max is None else number - self.max, 0)

    def bounds(self, plural: str) -> str:
        if self.max is None:
            return f"at least {counted(self.min or 0, plural)}"
        if self.min == self.max:
            return f"exactly {counted(self.max, plural)}"
        return f"{self.min:,} to {counted(self.max, plural)}" if self.min else f"at most {counted(self.max, plural)}"


class Occurring(Ranged):
    min: Amount | None = 1

    @model_validator(mode="before")
    @classmethod
    def _max_of_zero_means_never(cls, data: Any) -> Any:
        return {"min": 0, **data} if isinstance(data, dict) and data.get("max") in (0, "0") else data

    def how_often(self) -> str:
        return "" if (self.min, self.max) == (1, None) else f" {self.bounds('times')}"


COUNTERS: dict[str, Callable[[str], int]] = {
    "words": prose.word_count,
    "characters": prose.character_count,
    "sentences": lambda text: len(prose.sentences(text)),
    "paragraphs": lambda text: prose.outline(text).paragraphs,
    "bullets": lambda text: prose.outline(text).bullets,
}


class Count(Ranged):
    kind: Literal["words", "characters", "sentences", "paragraphs", "bullets"]

    def describe(self) -> str:
        return self.bounds(self.kind)

    def count(self, text: str) -> int:
        return COUNTERS[self.kind](text)

    def excess(self, text: str) -> int:
        return 0 if self.max is None else max(self.count(text) - self.max, 0)

    def run(self, text: str, own: str | None) -> Outcome:
        number = self.count(text)
        has = f"It has {counted(number, self.kind)}"
        if not (off := self.distance(number)):
            return Outcome(detail=f"{has}.", measure=f"{number:,}")
        way = "few" if number < (self.min or 0) else "many"
        detail = f"{has}, {off:,} too {way}; it should have {self.describe()}."
        return Outcome(detail=detail, misses={self.kind: off}, measure=f"{number:,}")


def _occurrences(term: str, text: str) -> int:
    # A term may be a link's address, which only the source has, or run across marks, which only the reader skips.
    return len(prose.find_phrase(term, prose.plain(text)) or prose.find_phrase(term, text))


class Includes(Occurring):
    kind: Literal["includes"]
    terms: Phrases

    def describe(self) -> str:
        return f"includes {listed((quoted(term, 2000) for term in self.terms), 500)}{self.how_often()}"

    def run(self, text: str, own: str | None) -> Outcome:
        counts = {term: _occurrences(term, text) for term in self.terms}
        misses = {term: float(off) for term, number in counts.items() if (off := self.distance(number))}
        faults = [
            f"{quoted(term, 2000)} " + (f"occurs {counted(counts[term], 'times')}" if counts[term] else "is missing")
            for term in misses
        ]
        wanted = f"; each term should occur{self.how_often()}" if self.how_often() else ""
        return Outcome(detail=f"{listed(faults, 40)}{wanted}." if misses else "Every term is there.", misses=misses)


class Avoids(Check):
    kind: Literal["avoids"]
    terms: Phrases

    def describe(self) -> str:
        return f"never says {listed((quoted(term, 2000) for term in self.terms), 500, 'or')}"

    def run(self, text: str, own: str | None) -> Outcome:
        misses = {term: float(number) for term in self.terms if (number := _occurrences(term, text))}
        detail = f"It says {listed(map(quoted, misses))}, which it must not." if misses else "No such term occurs."
        spans = tuple(span for term in misses for span in prose.find_phrase(term, text))
        return Outcome(detail=detail, misses=misses, spans=spans[:20])


class Matches(Occurring):
    kind: Literal["matches"]
    pattern: Annotated[str, StringConstraints(min_length=1, max_length=2000)]

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        # Compiling unrolls counted repeats, and the time limit only covers matching.
        on_groups = math.prod(int(count) or 1 for count in regex.findall(r"\)\s*\{(\d+)", pattern))
        on_atoms = max(map(int, regex.findall(r"(?<!\)\s*)\{(\d+)", pattern)), default=1)
        if on_groups * max(on_atoms, 1) > 100_000:
            raise ValueError("The regular expression repeats too often; use smaller counts")
        try:
            regex.compile(pattern)
        except (regex.error, RecursionError) as error:
            raise ValueError(f"This is not a regular expression: {error}") from None
        return pattern

    def describe(self) -> str:
        return f"matches the pattern /{self.pattern}/{self.how_often()}"

    def run(self, text: str, own: str | None) -> Outcome:
        try:
            found = regex.finditer(self.pattern, text, timeout=PATTERN_SECONDS, concurrent=True)
            spans = [prose.Span(*match.span()) for match in found]
        except TimeoutError:
            detail = f"The pattern timed out after {PATTERN_SECONDS:g} s. Write a simpler one."
            return Outcome(detail=detail, undecided=True)
        detail = f"The pattern /{self.pattern}/ matches {counted(len(spans), 'times')}"
        if not (off := self.distance(len(spans))):
            return Outcome(detail=f"{detail}.")
        surplus = () if self.max is None else tuple(spans[self.max :][:20])
        return Outcome(detail=f"{detail}; it should match {self.bounds('times')}.", misses={"": off}, spans=surplus)


class Wording(Check):
    kind: Literal["starts_with", "ends_with", "verbatim"]
    text: Phrase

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


KeptKind = Literal["number", "date", "name", "quotation", "link"]


class KeepsFacts(Check):
    kind: Literal["keeps_facts"]
    only: tuple[KeptKind, ...] | None = Field(default=None, min_length=1)

    def describe(self) -> str:
        return f"keeps every {listed(self.only or get_args(KeptKind))} of the original"

    def run(self, text: str, own: str | None) -> Outcome:
        if own is None:
            return Outcome(detail="There is no original to compare it with.", undecided=True)
        wanted = [fact for fact in facts_of(own) if fact.kind in (self.only or get_args(KeptKind))]
        lost = [fact.text for fact in wanted if fact not in facts_of(text)]
        measure = f"{len(wanted) - len(lost)}/{len(wanted)}"
        if lost:
            detail = f"It lost {listed(map(quoted, lost), 30)}."
            return Outcome(detail=detail, misses=dict.fromkeys(lost, 1), measure=measure)
        return Outcome(detail="Nothing is lost." if wanted else "The original has none to keep.", measure=measure)


class Headings(Check):
    kind: Literal["headings"]
    titles: Phrases

    def describe(self) -> str:
        return f"has the Markdown headings {listed(map(quoted, self.titles), 500)}, in that order"

    def run(self, text: str, own: str | None) -> Outcome:
        present = [self.normal(block.text) for block in prose.outline(text).blocks if block.kind == "heading"]
        if missing := [title for title in self.titles if self.normal(title) not in present]:
            detail = f"It has no heading {listed(map(quoted, missing), 40, 'or')}. A heading line starts with #."
            return Outcome(detail=detail, misses={**dict.fromkeys(missing, 1), "": 1})
        remaining = iter(present)
        if all(self.normal(title) in remaining for title in self.titles):
            return Outcome(detail="Every heading is there, in order.")
        return Outcome(detail=f"The headings should come in the order {listed(self.titles, 40)}.", misses={"": 1})

    @staticmethod
    def normal(title: str) -> str:
        return regex.sub(r"^[#\s]*(?:\d+[.)] )?|:$", "", prose.folded(title)).casefold()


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
            spans=tuple(span for _, sentence in over[:20] for span in prose.find_phrase(sentence[:2000], text)[:1]),
            measure=str(longest),
        )


class ReadingGrade(Check):
    kind: Literal["reading_grade"]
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


class Json(Check):
    kind: Literal["json"]
    json_schema: dict[str, Any] | None = Field(default=None, alias="schema")

    @field_validator("json_schema")
    @classmethod
    def _is_a_schema(cls, schema: dict[str, Any] | None) -> dict[str, Any] | None:
        if schema:
            try:
                Draft202012Validator({"properties": {"$schema": {"type": "string"}}}).validate(schema)
                validator_for(schema, Draft202012Validator).check_schema(schema)
            except (SchemaError, ValidationError) as error:
                raise ValueError(f"This is not a JSON schema: {error.message[:200]}") from None
            except (OverflowError, RecursionError):
                raise ValueError("The schema is nested too deeply, or has a pattern that repeats too often") from None
        # PostgreSQL reorders keys and SQLite doesn't. Prompts quote the schema, and a run must replay on either.
        ordered: dict[str, Any] | None = json.loads(json.dumps(to_jsonable_python(schema), sort_keys=True))
        return ordered

    def describe(self) -> str:
        return "is valid JSON" + (f" that fits the schema {json.dumps(self.json_schema)}" if self.json_schema else "")

    def run(self, text: str, own: str | None) -> Outcome:
        fenced = regex.fullmatch(r"```\w*\s*\n(.*)\n```", text.strip(), regex.DOTALL)
        try:
            instance = json.loads(fenced[1] if fenced else text, parse_constant=self._refuse)
        except (ValueError, RecursionError) as error:
            return Outcome(detail=f"It is not valid JSON: {error}.", misses={"": 1000})
        if not self.json_schema:
            return Outcome(detail="It is valid JSON.")
        command = [sys.executable, "-P", "-m", "revisions.engine.json_fit"]
        try:
            given = json.dumps([self.json_schema, instance]).encode()
            done = subprocess.run(command, input=given, capture_output=True, timeout=SCHEMA_SECONDS, check=True)
        except subprocess.SubprocessError:
            return Outcome(detail="The schema timed out or could not be applied. Write a simpler one.", undecided=True)
        faults = json.loads(done.stdout)
        if isinstance(faults, dict):
            return Outcome(detail=f"{faults['error']}.", undecided=True)
        if faults:
            return Outcome(detail=f"It doesn't fit the schema: {listed(faults, 5)}.", misses={"": len(faults)})
        return Outcome(detail="It is valid JSON and fits the schema.")

    @staticmethod
    def _refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON value")


AnyCheck = Count | Includes | Avoids | Matches | Wording | KeepsFacts | Headings | SentenceLength | ReadingGrade | Json

KINDS: dict[str, type[Check]] = {
    kind: check for check in get_args(AnyCheck) for kind in get_args(check.model_fields["kind"].annotation)
}
