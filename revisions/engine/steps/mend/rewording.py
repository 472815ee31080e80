"""Mends a fault that lies in one sentence by having only that sentence reworded."""

import regex

from revisions.engine.language.articles import ARTICLE, article_for
from revisions.engine.language.meaning import content_words, keeps_the_sense
from revisions.engine.prompting.answers import Alternatives, Sentence
from revisions.engine.prompting.structured import line_schema, list_schema
from revisions.engine.rubrics.checks.base import MOST_SPANS, Check
from revisions.engine.rubrics.checks.terms import Avoids, Includes, Matches
from revisions.engine.rubrics.checks.wording import ParagraphStart, Wording
from revisions.engine.steps.mend.work import Work
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit

MOST_SENTENCES = 30
# A fault that three sentences in a row have kept, this model can't mend this way.
MOST_IN_VAIN = 3
_LINE = regex.compile(rf"(?:[ \t>#]|{prose.LIST_MARK})*([^\r\n]*)")


async def reword_sentences(work: Work, key: str, check: Check) -> None:
    if isinstance(check, Matches) and work.off(key) > MOST_SPANS:
        return  # It is all over the text.
    tried: list[str] = []
    in_vain = 0
    while work.off(key) and len(tried) < MOST_SENTENCES and in_vain < MOST_IN_VAIN:
        places = [place for place in await work.places(key) if work.body.start <= place.start < work.body.end]
        sentences = [_sentence_at(work, place) for place in places]
        if not (span := next((s for s in sentences if work.text[slice(*s)] not in tried), None)):
            return
        tried.append(work.text[slice(*span)])
        inside = [place for place in places if span.start <= place.start < span.end]
        if isinstance(check, Avoids | Includes):
            mended = await _reword(work, key, span, _without(work, inside)) or await _swap(work, key, span, inside[0])
        else:
            rule = next(criterion.wording for criterion, _ in work.brief.checks if criterion.key == key)
            mended = await _reword(work, key, span, rule) or await _reword(work, key, span, rule, 0.7)
        in_vain = 0 if mended else in_vain + 1


async def reword_opening(work: Work, key: str, check: Wording | ParagraphStart) -> None:
    number = check.paragraph if isinstance(check, ParagraphStart) else 1
    for paragraph in prose.structure(work.text).paragraphs[number - 1 : number]:
        span = _sentence_at(work, prose.Span(paragraph.start, paragraph.start + 1))
        old, opening = work.text[slice(*span)], check.text
        if isinstance(check, ParagraphStart) and old[:1].isupper():
            opening = opening[0].upper() + opening[1:]
        schema = Sentence.json_schema(sentence=line_schema(work.brief, opening))
        for temperature in (0, 0.7):
            given = await work.ask("opening", Sentence, schema, _room(old), temperature, sentence=old, opening=opening)
            new = given.sentence
            if keeps_the_sense(old, new) and await work.keep(key, Edit(start=span.start, end=span.end, text=new)):
                return


async def _reword(work: Work, key: str, span: prose.Span, rule: str, temperature: float = 0) -> bool:
    old = work.text[slice(*span)]
    schema = Sentence.json_schema(sentence=line_schema(work.brief))
    new = (await work.ask("reword", Sentence, schema, _room(old), temperature, sentence=old, rule=rule)).sentence
    if not prose.is_finished(old):  # A heading, or a line of verse.
        new = new.removesuffix(".")
    return keeps_the_sense(old, new) and await work.keep(key, Edit(start=span.start, end=span.end, text=new))


async def _swap(work: Work, key: str, sentence: prose.Span, place: prose.Span) -> bool:
    """Told to avoid a word, a small model repeats it. Asked for others like it, it has some."""
    if " " in work.text[slice(*place)]:  # Its stand-ins for a phrase don't fit: "don't worry to ask".
        return False
    place = _compound(work.text, place)
    word, context = work.text[slice(*place)], work.text[slice(*sentence)]
    if not prose.words(word):
        return False
    schema = Alternatives.json_schema(alternatives=list_schema(line_schema(work.brief), 3, 4))
    given = await work.ask("swap", Alternatives, schema, 80, word=word, sentence=context)
    for other in given.alternatives:
        if not 1 <= len(prose.words(other)) <= len(prose.words(word)) + 2 or prose.stem(word) in other.casefold():
            continue
        other = (
            other.upper()
            if word.isupper()
            else (other[0].upper() if word[0].isupper() else other[0].lower()) + other[1:]
        )
        other = other.title() if word.istitle() and " " in word else other
        start = place.start
        if article := ARTICLE.match(work.text, endpos=start):
            if not (wanted := article_for(other)):
                continue
            start, other = article.start(), f"{article[1]}{wanted[1:]} {other}"
        if await work.keep(key, Edit(start=start, end=place.end, text=other)):
            return True
    return False


def _compound(text: str, place: prose.Span) -> prose.Span:
    """Half of a term that recurs can't be swapped alone: "time capsule" would become "time memory box"."""
    before = regex.match(r"(?r)\b(\p{L}+) ", text, endpos=place.start)
    whole = (
        prose.Span(before.start(), place.end) if before and len(before[1]) > 3 and content_words(before[1]) else None
    )
    owned = before and before[1].lower() in ("your", "their", "this", "these", "those", "each", "every")
    return whole if whole and not owned and len(prose.find_phrase(text[slice(*whole)], text)) > 1 else place


def _without(work: Work, places: list[prose.Span]) -> str:
    return "never says " + " or ".join(dict.fromkeys(f"“{work.text[slice(*place)]}”" for place in places))


def _sentence_at(work: Work, place: prose.Span) -> prose.Span:
    """Within one line, so that a verse keeps its lines and a list its marks. A heading counts as a sentence."""
    text, body = work.text, work.body
    line = _LINE.match(text, text.rfind("\n", 0, place.start) + 1)
    start, end = line.span(1) if line else place
    start, end = max(start, body.start), min(end, body.end)
    found = (prose.Span(start + a, start + b) for a, b in prose.split_sentences(text[start:end]))
    return next((span for span in found if place.start < span.end), prose.Span(start, max(start, end)))


def _room(sentence: str) -> int:
    return 60 + 2 * prose.estimate_tokens(sentence)
