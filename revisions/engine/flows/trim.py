"""Shortens a text by deletion only. The model suggests; code keeps what can't have put words in the author's mouth."""

from revisions.engine import prompts, prose
from revisions.engine.brief import Brief
from revisions.engine.edits import Edit, Revision, apply_edits
from revisions.engine.ports import Prompt, Runtime
from revisions.engine.replies import answer, choice_schema, object_schema, written_text
from revisions.engine.revising import Search
from revisions.engine.shortening import droppable, safe_shortening

MOST_SENTENCES = 24
MOST_CHOICES = 3
SHORTEST_WORTH_ASKING = 8


async def trim(rt: Runtime, path: str, search: Search) -> Revision:
    brief, text = search.brief, search.lead.version.text
    keys = tuple(result.key for result in search.lead.critique.results if result.checked and result.status == "fail")
    spans = prose.sentence_spans(text)
    wordy = [span for span in spans if len(prose.words(text[span.start : span.end])) >= SHORTEST_WORTH_ASKING]
    wordy = sorted(wordy, key=lambda span: span.start - span.end)[:MOST_SENTENCES]
    replies = await rt.gather(*(rt.ask(f"{path}/{s.start}", _prompt(brief, text[s.start : s.end])) for s in wordy))
    cuts = []
    for (start, end), reply in zip(wordy, replies, strict=True):
        shorter = safe_shortening(text[start:end], written_text(reply, text[start:end]))
        if shorter != text[start:end]:
            cuts.append(Edit(start=start, end=end, text=shorter, findings=keys))
    model = replies[0].model if replies else ""

    # Whole sentences go only if trimming isn't enough, and then only as many as it takes.
    drops: list[Edit] = []
    spare = dict(list(droppable(text).items())[-MOST_SENTENCES:])
    for attempt in range(MOST_CHOICES):
        if not spare or not brief.too_long(apply_edits(text, [*drops, *cuts])):
            break
        chosen, model = await _least_needed(rt, f"{path}/drop-{attempt}", brief, text, list(spare))
        for span in chosen:
            start, end = spare.pop(span)
            if brief.too_long(apply_edits(text, [*drops, *cuts])) and all(
                d.end <= start or end <= d.start for d in drops
            ):
                drops.append(Edit(start=start, end=end, text="", findings=keys))
                cuts = [cut for cut in cuts if cut.start != span.start]
        if not chosen:
            break
    needed = next((n for n in range(len(cuts)) if not brief.too_long(apply_edits(text, [*drops, *cuts[:n]]))), None)
    return Revision(edits=(*drops, *cuts[:needed]), model=model)


def _prompt(brief: Brief, sentence: str) -> Prompt:
    messages = prompts.render("trim", brief=brief, sentence=sentence)
    return Prompt(role="writer", messages=messages, max_tokens=40 + 2 * prose.estimate_tokens(sentence))


async def _least_needed(
    rt: Runtime, path: str, brief: Brief, text: str, spans: list[prose.Span]
) -> tuple[list[prose.Span], str]:
    numbered = {str(number): span for number, span in enumerate(spans, 1)}
    most = min(len(spans), 6)
    sentences = [text[start:end] for start, end in spans]
    choices = {"type": "array", "items": choice_schema(*numbered), "minItems": 1, "maxItems": most}
    messages = prompts.render("drop", brief=brief, text=text, sentences=sentences, most=most)
    prompt = Prompt(role="writer", messages=messages, max_tokens=100, reply_schema=object_schema(drop=choices))
    reply = await rt.ask(path, prompt)
    chosen = answer(reply).get("drop")
    numbers = dict.fromkeys(map(str, chosen)) if isinstance(chosen, list) else {}
    return [numbered[number] for number in numbers if number in numbered], reply.model
