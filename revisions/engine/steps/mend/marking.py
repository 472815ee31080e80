"""Mends a text that stresses too little. The model chooses the phrases, and code marks them."""

from revisions.engine.prompting.answers import Phrases
from revisions.engine.prompting.structured import line_schema, list_schema
from revisions.engine.rubrics.checks.counts import Marked
from revisions.engine.steps.mend.work import Work
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit

TRIES = 3


async def mark_phrases(work: Work, key: str, check: Marked) -> None:
    for attempt in range(TRIES):
        if (wanted := (check.min or 0) - len(check.places(work.text))) <= 0:
            return
        number = min(wanted + 2, 30)
        schema = Phrases.json_schema(phrases=list_schema(line_schema(work.brief), number, number))
        given = await work.ask("stress", Phrases, schema, 40 + 30 * number, 0.7 if attempt else 0, number=number)
        for phrase in given.phrases:
            taken, body = check.places(work.text), work.body
            for start, end in prose.find_phrase(phrase.strip("*_. "), prose.masked(work.text))[:3]:
                old = work.text[start:end]
                free = body.start <= start and end <= body.end and all(b <= start or end <= a for a, b in taken)
                if work.off(key) and free and "\n" not in old and len(prose.words(old)) <= 12:
                    new = f"*{old}*" if check.kind == "highlights" else old.upper()
                    if await work.keep(key, Edit(start=start, end=end, text=new)):
                        break
