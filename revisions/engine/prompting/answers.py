"""What each prompt asks a model for. A model writes the fields in this order."""

from typing import Annotated, Literal

from pydantic import StrictBool, StrictInt

from revisions.engine.evaluation.critique import FindingKind
from revisions.engine.prompting.structured import (
    ANY_CASE,
    Given,
    Items,
    Line,
    Lines,
    Share,
    Structured,
    Text,
    asked,
)

_Phrase = Annotated[Line, asked(maxLength=100)]
_Sentence = Annotated[Line, asked(maxLength=200)]
_LongSentence = Annotated[Line, asked(maxLength=240)]
_Preference = Annotated[Line, asked(maxLength=160)]


def _strings(length: int) -> dict[str, object]:
    return {"type": "string", "maxLength": length}


class Hello(Structured):
    answer: Annotated[Given[Literal["yes", "no"]], ANY_CASE] = None


# Critiquing and judging. A reply has one of these for each criterion.


class CriticsFinding(Structured):
    kind: Annotated[FindingKind, ANY_CASE] = "wording"
    quote: Annotated[Text, asked(maxLength=200)] = ""
    problem: Annotated[Text, asked(maxLength=240)] = ""


class CriticsVerdict(Structured):
    bare = "verdict"
    verdict: Annotated[Given[Literal["pass", "unknown", "fail"]], ANY_CASE] = None
    findings: Annotated[Items[CriticsFinding], asked(minItems=1, maxItems=2)] = []


class JudgesChoice(Structured):
    bare = "choice"
    choice: Annotated[Given[Literal["a", "b", "same", "unknown"]], ANY_CASE] = None


# Planning


class PlannedSection(Structured):
    title: Annotated[Line, asked(maxLength=70)] = ""
    covers: _Sentence = ""
    keywords: Annotated[Lines, asked(items=_strings(30), minItems=3, maxItems=4)] = []
    words: Given[StrictInt] = None
    needs: Annotated[Lines, asked(items={"type": "integer"}, minItems=0, maxItems=3)] = []


class Planned(Structured):
    goal: _Sentence = ""
    assumptions: Annotated[Lines, asked(items=_strings(200), minItems=0, maxItems=3)] = []
    sections: Items[PlannedSection] = []
    headings: StrictBool = True
    doubt: Annotated[Literal["none", "conflict", "missing_fact"], ANY_CASE] = "none"
    question: _Sentence = ""
    confidence: Share = 0


class Replanned(Structured):
    why: _Sentence = ""
    next_time: _Sentence = ""


# Looking for evidence


class NextMove(Structured):
    action: Line = ""
    argument: _Phrase = ""
    expect: _Phrase = ""
    use: _Phrase = ""
    otherwise: _Phrase = ""


class Queries(Structured):
    queries: Annotated[Lines, asked(items=_strings(100), minItems=1, maxItems=3)] = []


class Reflection(Structured):
    covered: _Phrase = ""
    missing: _Phrase = ""
    quality: Annotated[Line, asked(enum=["good", "fair", "poor"])] = ""
    go_on: Given[StrictBool] = None


class Evidence(Structured):
    sentence: Line = ""
    """Its number."""
    verdict: Annotated[Literal["supported", "contradicted", "not_found"], ANY_CASE] = "not_found"


# Small edits


class Sentence(Structured):
    sentence: Line = ""


class NewTitle(Structured):
    title: Line = ""


class NewPostscript(Structured):
    postscript: Line = ""


class Points(Structured):
    points: Lines = []


class Paragraph(Structured):
    bare = "paragraph"
    topic: Line = ""
    paragraph: Line = ""


class Continuation(Structured):
    more: Items[Paragraph] = []


class Phrases(Structured):
    phrases: Lines = []


class Alternatives(Structured):
    alternatives: Lines = []


class Dropped(Structured):
    drop: Lines = []


class Pieces(Structured):
    """Asked for under the name of what they are."""

    bare = "pieces"
    pieces: Lines = []


# Rubrics, preferences, the lab and the gate


class SuggestedCriterion(Structured):
    name: Annotated[Line, asked(maxLength=60)] = ""
    description: _LongSentence = ""


class Suggestions(Structured):
    criteria: Items[SuggestedCriterion] = []


class StatedPreference(Structured):
    preference: _Preference = ""


class Habit(StatedPreference):
    edits: Lines = []


class Habits(Structured):
    habits: Items[Habit] = []


class RewordedTask(Structured):
    request: Text = ""


class Risks(Structured):
    worst_case: _LongSentence = ""
    undoable: Annotated[Line, asked(enum=["yes", "no", "unknown"])] = ""
    ambiguous: _LongSentence = ""
    verdict: Annotated[Given[Literal["send", "hold"]], ANY_CASE] = None
    confidence: Share = 0
