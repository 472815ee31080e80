"""Mends a text that lacks something by having only that written, and putting it in its place."""

from math import ceil

import regex

from revisions.engine.base.phrasing import counted
from revisions.engine.evaluation.damage import is_stuffed, repeats
from revisions.engine.language.meaning import content_words
from revisions.engine.prompting.answers import Continuation, NewPostscript, NewTitle, Paragraph, Points
from revisions.engine.prompting.structured import line_schema, list_schema
from revisions.engine.rubrics.checks.counts import Bullets, Count, Marked
from revisions.engine.rubrics.checks.structure import Postscript, Title
from revisions.engine.rubrics.checks.terms import Includes
from revisions.engine.steps.mend.work import Work
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit

TRIES = 2
MOST_CALLS = 24
TERMS_AT_ONCE = 2
# Of an added paragraph's words of substance.
LEAST_NEW = 0.3
# What a small model puts in one paragraph, by the unit counted.
_PER_PARAGRAPH = {"words": 60, "characters": 350, "sentences": 3, "paragraphs": 1}
_CLOSING = regex.compile(
    r"[*_#\s]*(?:P\.? ?P?\.? ?S\b|(?:in (?:conclusion|summary|short|closing)|to sum up|overall|conclusion)\b"
    r"|(?:[^\n]{1,40}[^.!?\n]\s*(?:\n|$)){1,4}$)",
    regex.IGNORECASE,
)


async def add_title(work: Work, key: str, check: Title) -> None:
    schema = NewTitle.json_schema(title=line_schema(work.brief))
    given = await work.ask("title", NewTitle, schema, 60, opening=work.text[slice(*work.body)][:600])
    if title := given.title.strip('"“”<>*#. '):
        start = work.body.start
        blank = next((found for found in check.marked(work.text) if found.start() >= start), None)
        if blank and (check.before or check.after):
            await work.keep(key, Edit(start=blank.start(), end=blank.end(), text=check.written(title)))
        else:
            await work.keep(key, Edit(start=start, end=start, text=f"{check.written(title)}\n\n"))


async def add_postscript(work: Work, key: str, check: Postscript) -> None:
    for _ in range(TRIES):
        schema = NewPostscript.json_schema(postscript=line_schema(work.brief))
        given = await work.ask("postscript", NewPostscript, schema, 120, 0.7)
        line, end = regex.sub(r"(?i)^(?:P\.? ?)+S\b[.:]* *", "", given.postscript), work.body.end
        if _new_sentences(work, line) and await work.keep(key, _insertion(end, f"\n\n{check.marker} {line}")):
            return


async def add_bullets(work: Work, key: str, check: Bullets) -> None:
    for _ in range(TRIES):
        items = check.items(work.text)
        if not 0 < (wanted := (check.min or 0) - len(items)) <= 10:
            return
        schema = Points.json_schema(points=list_schema(line_schema(work.brief), wanted, wanted))
        given = await work.ask("bullets", Points, schema, 60 + 80 * wanted, 0.7, number=wanted, more=bool(items))
        for point in given.points[:wanted]:
            items, point = check.items(work.text), point.lstrip("-*• ")
            if repeats(point, prose.sentences(work.text)) or not prose.words(point):
                continue
            last = regex.match(r"[ \t]*(?:([-*+•])|(\d+)([.)]))", work.text, pos=items[-1].start) if items else None
            mark = (last[1] or f"{int(last[2]) + 1}{last[3]}") if last else check.marker or "-"
            place, gap = (min(items[-1].end, work.body.end), "\n") if items else (_before_closing(work), "\n\n")
            await work.keep(key, _insertion(place, f"{gap}{mark} {point}"))


async def add_terms(work: Work, key: str, check: Includes) -> None:
    """A few terms to a sentence. Asked for many at once, a small model lists them."""
    tried: dict[str, int] = {}
    for turn in range(MOST_CALLS):
        missing = [t for t in work.outcomes[key].misses if check.count(t, work.text) < (check.min or 0)]
        missing = sorted((t for t in missing if tried.get(t, 0) < TRIES + 1), key=lambda term: tried.get(term, 0))
        if not missing:
            return
        terms, places = missing[: max(TERMS_AT_ONCE - tried.get(missing[0], 0), 1)], _places_for_a_sentence(work)
        place, named = places[turn % len(places)], ", ".join(f'"{term}"' for term in terms)
        line = await work.next_sentence(place, f"with the word{'s' * (len(terms) > 1)} {named} in it")
        line = " ".join(_new_sentences(work, line))
        used = [term for term in terms if check.count(term, line)]
        # A term in quotation marks is mentioned, not used.
        mentions = any(regex.search(rf"[\"“'‘]{prose.literal(term)}[.,]?[\"”'’]", line, regex.I) for term in used)
        sound = used and not mentions and not is_stuffed(line, sum(check.count(term, line) for term in check.terms))
        kept = sound and await work.keep(key, _joined(work, place, line))
        tried |= {term: tried.get(term, 0) + 1 for term in terms if not (kept and term in used)}


async def add_placeholders(work: Work, key: str, check: Marked) -> None:
    misses = 0
    for _ in range(MOST_CALLS):
        if misses == TRIES or (wanted := (check.min or 0) - len(check.places(work.text))) <= 0:
            return
        gaps, place = counted(min(wanted, 3), "placeholders"), _before_closing(work)
        line = await work.next_sentence(
            place, f"as a template with {gaps} in square brackets, such as [name] or [date]"
        )
        line = " ".join(_new_sentences(work, line))
        misses = 0 if line and await work.keep(key, _joined(work, place, line)) else misses + 1


async def add_paragraphs(work: Work, key: str, check: Count) -> None:
    """Carries a text on. A person's own text isn't: what more it should say is theirs to know."""
    misses = 0
    for _ in range(MOST_CALLS):
        if work.brief.own_draft or misses == TRIES or not work.off(key) or check.excess(work.text):
            return
        number = min(ceil(work.off(key) / _PER_PARAGRAPH[check.kind]), 4)
        text = work.text[work.body.start : _before_closing(work)]
        section = Paragraph.json_schema(topic=line_schema(work.brief), paragraph=line_schema(work.brief))
        schema = Continuation.json_schema(more=list_schema(section, number, number))
        given = await work.ask("continue", Continuation, schema, 100 + 250 * number, 0.8, text=text, number=number)
        kept = False
        for paragraph in filter(None, (one.paragraph for one in given.more)):
            new = " ".join(_new_sentences(work, paragraph))
            if work.off(key) and _says_more(new, work.text):
                kept |= await work.keep(key, _insertion(_before_closing(work), f"\n\n{new}"))
        misses = 0 if kept else misses + 1


def _says_more(paragraph: str, text: str) -> bool:
    """Padding says the same again in another order."""
    words = content_words(paragraph)
    return bool(words) and len(words - content_words(text)) >= LEAST_NEW * len(words)


def _insertion(place: int, text: str) -> Edit:
    return Edit(start=place, end=place, text=text)


def _new_sentences(work: Work, passage: str) -> list[str]:
    """Those that are finished, and repeat neither the text, the task nor each other."""
    known = prose.sentences(work.text) + prose.sentences(work.brief.task)
    new: list[str] = []
    for start, end in prose.split_sentences(passage):
        if prose.is_finished(sentence := passage[start:end]) and not repeats(sentence, known + new):
            new.append(sentence)
    return new


def _before_closing(work: Work) -> int:
    """Where the running text ends: before a conclusion, a sign-off or a postscript."""
    start, end = work.body
    while (
        gap := regex.search(r"(?r)(?<=\S)\s{0,99}\n\s{0,99}\n", work.text, pos=start, endpos=end)
    ) and _CLOSING.match(work.text[gap.end() : end]):
        end = gap.start()
    return end


def _places_for_a_sentence(work: Work) -> list[int]:
    """The ends of paragraphs, the latest first. Where there are several, the last is left to be the ending."""
    end = _before_closing(work)
    spans = [span for span in prose.structure(work.text).paragraphs if work.body.start <= span.start and span.end < end]
    running = [span.end for span in spans if "\n" not in (text := work.text[slice(*span)]) and prose.is_finished(text)]
    return running[::-1] if len(running) > 1 else [end]


def _joined(work: Work, place: int, sentence: str) -> Edit:
    """It joins the paragraph before it, unless that is a list, a verse or long already."""
    last = regex.split(r"\n\s*\n", work.text[:place])[-1]
    runs_on = prose.is_finished(last) and "\n" not in last and not prose.structure(last).bullets and len(last) < 900
    return _insertion(place, (" " if runs_on else "\n\n") + sentence)
