"""Shortens a text by deletion only. The model suggests; code keeps what can't have put words in the author's mouth."""

from collections.abc import Callable

from revisions.engine.language.meaning import is_english
from revisions.engine.language.shortening import safe_shortening
from revisions.engine.language.spare import spare_bullets, spare_passages, spare_sentences
from revisions.engine.language.wordiness import plainer
from revisions.engine.prompting.answers import Dropped, Sentence
from revisions.engine.prompting.structured import line_schema, list_schema
from revisions.engine.rubrics.checks.counts import Count
from revisions.engine.steps.mend.work import Work
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, apply_edits

# Past this share of a text, deleting leaves fragments, and it is better written again.
MOST_DELETED = 0.35
MOST_SENTENCES = 24
AT_ONCE = 4
MOST_PASSAGES = 24
# Of the limit: a text shouldn't end up further under it than this.
MOST_TO_SPARE = 0.1
SHORTEST_WORTH_ASKING = 8


async def trim(work: Work, key: str, check: Count) -> None:
    if not 0 < work.off(key) <= MOST_DELETED * check.count(work.text) or check.count(work.text) < (check.min or 0):
        return
    if not is_english(work.text):
        return
    await _cut(work, key, check)
    await work.revert_unneeded_edits(key)


async def _cut(work: Work, key: str, check: Count) -> None:
    if edits := _within_reach(work, await work.step(plainer, work.text)):
        await work.keep(key, *edits[: int(work.off(key))])
    sentences = [work.text[start:end] for start, end in filter(work.may_change, prose.sentence_spans(work.text))]
    wordy = [sentence for sentence in sentences if len(prose.words(sentence)) >= SHORTEST_WORTH_ASKING]
    wordy = sorted(wordy, key=len, reverse=True)[:MOST_SENTENCES]
    while wordy and work.off(key):
        batch, wordy = wordy[:AT_ONCE], wordy[AT_ONCE:]
        schema = Sentence.json_schema(sentence=line_schema(work.brief))
        replies = await work.ask_each(
            Sentence, [work.prompt("trim", schema, 40 + 2 * prose.estimate_tokens(old), sentence=old) for old in batch]
        )
        before = work.text
        for old, given in zip(batch, replies, strict=True):
            new, start = safe_shortening(old, given.sentence), work.text.find(old)
            if work.off(key) and new != old and start >= 0:
                await work.keep(key, Edit(start=start, end=start + len(old), text=new))
        if work.text == before:
            break  # The longest sentences had nothing to spare, so shorter ones won't.
    # Whole passages go only if trimming isn't enough, and then only as many as it takes.
    await _drop(work, key, check, spare_passages)


async def drop_surplus(work: Work, key: str, check: Count) -> None:
    if not (check.max and 0 < check.excess(work.text) <= check.count(work.text) / 2):
        return
    if check.kind == "bullets":
        await _drop(work, key, check, spare_bullets)
    elif is_english(work.text):
        await _drop(work, key, check, spare_sentences)


async def _drop(work: Work, key: str, check: Count, spare: Callable[[str], list[Edit]]) -> None:
    async def on_offer() -> dict[str, Edit]:
        return {work.text[e.start : e.end]: e for e in _within_reach(work, await work.step(spare, work.text))}

    if not work.off(key) or not (offered := list(await on_offer())[:MOST_PASSAGES]):
        return
    ranked = await _least_needed(work, offered)
    while ranked and work.off(key):
        # Each deletion changes what the others lean on.
        edits = await on_offer()
        if not (ranked := [passage for passage in ranked if passage in edits]):
            return
        left = {passage: check.count(apply_edits(work.text, [edits[passage]])) for passage in ranked}
        near_enough = (passage for passage in ranked if left[passage] >= (1 - MOST_TO_SPARE) * (check.max or 0))
        passage = next(near_enough, max(ranked, key=left.__getitem__))
        ranked.remove(passage)
        await work.keep(key, edits[passage])


def _within_reach(work: Work, edits: list[Edit]) -> list[Edit]:
    return [edit for edit in edits if work.may_change(prose.Span(edit.start, edit.end))]


async def _least_needed(work: Work, passages: list[str]) -> list[str]:
    """The model's choices, and after them the rest. None if it made no choice."""
    numbered = {str(number): passage for number, passage in enumerate(passages, 1)}
    most = min(len(passages), 6)
    schema = Dropped.json_schema(drop=list_schema({"type": "string", "enum": list(numbered)}, 1, most))
    given = await work.ask("drop", Dropped, schema, 100, passages=passages, most=most)
    chosen = [numbered[number] for number in given.drop if number in numbered]
    return list(dict.fromkeys([*chosen, *passages])) if chosen else []
