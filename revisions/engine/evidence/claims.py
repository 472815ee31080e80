"""Claims that were checked against the sources, and what code can tell about a quotation's bearing on one."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Literal, Protocol, TypeVar

import regex
from rapidfuzz import fuzz

from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.base.values import Value
from revisions.engine.evidence.sources import Source
from revisions.engine.language.facts import Fact, facts_of
from revisions.engine.language.meaning import NEGATIONS, content_words
from revisions.engine.text import prose

Status = Literal["supported", "contradicted", "not_found"]

# In one run, and for one claim.
MOST_CLAIMS, MOST_MOVES = 12, 6
NEEDS_A_SOURCE = "[source needed]"
_NEGATION = regex.compile(rf"\b(?:{NEGATIONS})\b", regex.I)
# The share of a claim's words that a quotation must have, to be the same statement and to be about it at all.
_IS_THE_SAME, _IS_ABOUT = 0.7, 0.5
_LIGHT = {"also", "been", "can", "did", "do", "does", "its", "s", "their", "there", "this"}


class Claim(Value):
    sentence: str
    status: Status
    why: str = ""
    source: Source | None = None
    quote: str = ""
    """Word for word from the source."""
    start: int = 0
    """Of the quotation, in the source."""

    def place_in(self, text: str) -> prose.Span | None:
        """The sentence that the verdict is about. Support is for the very words that were checked, and no others."""
        marks = [NEEDS_A_SOURCE, *([self.source.citation] if self.source else [])]
        sentences = {span: unmarked(text[slice(*span)], marks) for span in prose.sentence_spans(text)}
        checked = _wording(self.sentence)
        if same := next((span for span, sentence in sentences.items() if _wording(sentence) == checked), None):
            return same
        reworded = [] if self.status == "supported" else [span for span, s in sentences.items() if self._is_repeated(s)]
        return max(reworded, key=lambda span: fuzz.ratio(sentences[span], self.sentence), default=None)

    def _is_repeated(self, sentence: str) -> bool:
        words, wrong = content_words(self.sentence), _lacking(self.sentence, self.quote) if self.quote else []
        share = len(words & content_words(sentence)) / max(len(words), 1)
        if share < _IS_ABOUT or _is_negated(sentence) != _is_negated(self.sentence):
            return False
        # A wrong figure is still wrong in other words.
        if self.status == "contradicted" and wrong:
            return all(fact in facts_of(sentence) for fact in wrong)
        return share == 1 and _figures(sentence) == _figures(self.sentence)

    def is_open_in(self, text: str) -> bool:
        """It has yet to be cited, corrected or softened."""
        if not (place := self.place_in(text)):
            return False
        if self.status == "supported" and self.source:
            return self.source.citation not in text[slice(*place)]
        return self.status == "contradicted" or prose.folded(text[slice(*place)]) == prose.folded(self.sentence)


def _wording(sentence: str) -> str:
    """Whatever its emphasis, letter case and last mark."""
    return prose.folded(regex.sub(r"[*_`]", "", sentence)).rstrip(".!?。").casefold()


def _figures(sentence: str) -> list[str]:
    return [fact.value for fact in facts_of(sentence).occurrences if fact.kind in ("number", "date")]


class _Verdict(Protocol):
    @property
    def sentence(self) -> str: ...
    @property
    def status(self) -> str: ...


V = TypeVar("V", bound=_Verdict)


def standing(verdicts: Iterable[V]) -> list[V]:
    """The latest on each sentence. A search that finds nothing doesn't undo a contradiction that was found."""
    latest: dict[str, V] = {}
    for new in verdicts:
        old = latest.get(new.sentence)
        if not (old and old.status == "contradicted" and new.status == "not_found"):
            latest[new.sentence] = new
    return list(latest.values())


class Move(Value):
    """One turn of the search for evidence."""

    action: str
    argument: str = ""
    expect: str = ""
    use: str = ""
    otherwise: str = ""
    result: str = ""


def _is_negated(text: str) -> bool:
    return bool(len(_NEGATION.findall(text)) % 2)


def _lacking(claim: str, quote: str) -> list[Fact]:
    return [fact for fact in facts_of(claim) if fact.kind != "placeholder" and not facts_of(quote).mention(fact)]


def _overlap(claim: str, quote: str, context: str) -> tuple[float, list[Fact]]:
    """The share of the claim's words that the quotation has, leaving aside the facts that it lacks; and those."""
    lacking = [fact for fact in _lacking(claim, quote) if fact.kind != "name" or not facts_of(context).mention(fact)]
    words = _stems(claim) - {word for fact in lacking for word in _stems(fact.text)}
    return len(words & _stems(quote)) / max(len(words), 1), lacking


def is_about(claim: str, quote: str, context: str) -> bool:
    return _overlap(claim, quote, context)[0] >= _IS_ABOUT


def ruled(claim: str, said: str, quote: str, context: str) -> tuple[Status, str]:
    """What the model `said` of a quotation stands only as far as code agrees. `context` is the quotation's passage."""
    share, lacking = _overlap(claim, quote, context)
    turned = _is_negated(claim) != _is_negated(quote)
    if said not in ("supported", "contradicted"):
        return "not_found", "Nothing in the sources bears on it."
    if share < _IS_ABOUT:
        return "not_found", "The passage that the model pointed to is about something else."
    for fact in lacking if share >= _IS_THE_SAME else ():
        if others := [quoted(other.text) for other in _lacking(quote, claim) if other.kind == fact.kind]:
            return "contradicted", f"The source has {listed(others, 4)}, but not {quoted(fact.text)}."
    if turned and _stems(claim) == _stems(quote):
        return "contradicted", "The source says the opposite."
    if said == "contradicted":
        same = not lacking and share == 1 and not turned and not _is_a_swap(claim, quote)
        return (
            ("not_found", "The model saw a contradiction in the claim's own words.") if same else ("contradicted", "")
        )
    if lacking:
        return "not_found", f"The nearest passage doesn't have “{lacking[0].text}”."
    if turned:
        return "not_found", "The nearest passage differs by a “not”."
    if not _stems(claim) <= _stems(context) or _is_a_swap(claim, quote):
        return "not_found", "The nearest passage says it in other words, or says something else. Read it yourself."
    return "supported", ""


def _stems(text: str) -> set[str]:
    """Of the words that say something, other than a "not"."""
    words = regex.findall(r"\w+", _NEGATION.sub("", text).casefold())
    return content_words(" ".join(word for word in words if word not in _LIGHT))


def _is_a_swap(claim: str, quote: str) -> bool:
    """Other words in the same place, as "rose" for "fell". Code can't tell a synonym from an opposite."""
    mine, theirs = (regex.findall(r"\w+", text) for text in (claim, quote))
    blocks = SequenceMatcher(None, [*map(prose.stem, mine)], [*map(prose.stem, theirs)], autojunk=False)
    for kind, a, b, c, d in blocks.get_opcodes():
        if kind == "replace" and _stems(" ".join(mine[a:b])) and _stems(" ".join(theirs[c:d])):
            return True
        # "It cost [£9, against a budget of] £7."
        if kind == "insert" and 0 < a < len(mine) and mine[a].isdigit() and any(map(str.isdigit, theirs[c:d])):
            return True
    return False


def checkable(text: str, within: prose.Span | None = None) -> list[str]:
    """The sentences that state a number, a date, a name or a quotation; or, of a passage that was asked about, all."""
    spans = [span for span in prose.sentence_spans(text) if not within or span.overlaps(within)]
    sentences = [s for span in spans if len(s := text[slice(*span)]) <= 1000 and len(prose.words(s)) >= 3]
    telling = [s for s in sentences if any(fact.kind != "placeholder" for fact in facts_of(s))]
    return list(dict.fromkeys(sentences if within else telling))


def unmarked(sentence: str, marks: Iterable[str]) -> str:
    """Without its citation, or the mark that it needs one."""
    for mark in marks:
        sentence = sentence.replace(f" {mark}", "")
    return sentence
