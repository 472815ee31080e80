"""Drafting, and the approaches to revising."""

from collections import defaultdict
from collections.abc import Awaitable, Callable

from revisions.engine import prompts, prose
from revisions.engine.brief import Brief, Version
from revisions.engine.edits import Edit, Revision, apply_edits
from revisions.engine.flows.trim import trim
from revisions.engine.phrasing import counted
from revisions.engine.ports import AddVersion, FlowFailed, LimitReached, Message, Prompt, Runtime
from revisions.engine.replies import written_text
from revisions.engine.revising import Approach, Fault, Search, faults

MOST_PATCHES = 8


async def draft(rt: Runtime, path: str, brief: Brief) -> Version:
    prompt = _writer_prompt(prompts.render("draft", brief=brief, setbacks=()), brief)
    for attempt in (1, 2):
        reply = await rt.ask(f"{path}/{attempt}", prompt.model_copy(update={"max_tokens": prompt.max_tokens * attempt}))
        if text := written_text(reply):
            summary = f"first draft, {counted(prose.word_count(text), 'words')}"
            change = AddVersion(text=text, parent=None, model=reply.model, summary=summary, notes=_all_notes(brief))
            return await _add(rt, path, change)
    fault = "was cut off before its end" if reply.cut_off else "was empty"
    raise FlowFailed(f"Twice the model's draft {fault}. Resume to try again, or choose another model.", redo=path)


async def revise(rt: Runtime, path: str, search: Search) -> Version | None:
    """The next revision of the lead, or None if the round gave no new text."""
    lead, (approach, summary) = search.lead.version, _APPROACHES[search.approach]
    try:
        revision = await approach(rt, path, search)
    except LimitReached:
        return None
    text = apply_edits(lead.text, revision.edits)
    if not revision.edits or search.is_repeat(text):
        setback = (
            "The reply repeated an earlier text." if revision.edits else "The reply was cut off, empty or unusable."
        )
        search.wasted(await rt.step(f"{path}/wasted", remark, setback), repeat=bool(revision.edits))
        return None
    # Work on single sentences is not told the notes, so it answers only those that its parent did.
    notes = _all_notes(search.brief) if search.approach in ("rewrite", "redraft") else lead.notes
    change = AddVersion(
        text=text, parent=lead.number, summary=f"v{lead.number} {summary}", notes=notes, **dict(revision)
    )
    return await _add(rt, path, change)


def remark(text: str) -> str:
    """A step whose only work is to be on the run's record."""
    return text


def _all_notes(brief: Brief) -> tuple[int, ...]:
    return tuple(note.number for note in brief.notes)


async def _add(rt: Runtime, path: str, change: AddVersion) -> Version:
    return Version(number=await rt.save(f"{path}/save", change), text=change.text, notes=change.notes)


async def _rewrite(rt: Runtime, path: str, search: Search) -> Revision:
    instructions = _instructions(faults(search.brief, search.lead))
    text = search.lead.version.text
    messages = prompts.render(
        "rewrite", brief=search.brief, text=text, instructions=instructions, setbacks=search.setbacks[-2:]
    )
    return await _replace_all(rt, path, search, messages)


async def _redraft(rt: Runtime, path: str, search: Search) -> Revision:
    setbacks = [*_instructions(faults(search.brief, search.lead)), *search.setbacks[-2:]]
    return await _replace_all(rt, path, search, prompts.render("draft", brief=search.brief, setbacks=setbacks))


async def _replace_all(rt: Runtime, path: str, search: Search, messages: tuple[Message, ...]) -> Revision:
    old = search.lead.version.text
    reply = await rt.ask(f"{path}/text", _writer_prompt(messages, search.brief, old))
    keys = tuple(dict.fromkeys(fault.key for fault in faults(search.brief, search.lead)))
    new = written_text(reply, old)
    return Revision(edits=(Edit(start=0, end=len(old), text=new, findings=keys),) if new else (), model=reply.model)


async def _patch(rt: Runtime, path: str, search: Search) -> Revision:
    """Rewrites only the sentences that findings quote."""
    brief, text = search.brief, search.lead.version.text
    spans = prose.sentence_spans(text)
    at_fault: dict[prose.Span, list[Fault]] = defaultdict(list)
    for fault in faults(brief, search.lead):
        start = fault.finding.start if fault.finding else None
        if span := next((span for span in spans if start is not None and span.start <= start < span.end), None):
            at_fault[span].append(fault)

    async def patch(span: prose.Span) -> tuple[Edit | None, str]:
        old, instructions = text[span.start : span.end], _instructions(at_fault[span])
        messages = prompts.render("patch", brief=brief, text=text, sentence=old, instructions=instructions)
        prompt = Prompt(role="writer", messages=messages, max_tokens=100 + len(old), temperature=0.5)
        reply = await rt.ask(f"{path}/{span.start}", prompt)
        new, keys = written_text(reply, old), tuple(fault.key for fault in at_fault[span])
        # A reply far longer than the sentence is the whole text again, or an explanation.
        usable = new and "\n\n" not in new and len(new) <= 2 * len(old) + 40
        return Edit(start=span.start, end=span.end, text=new, findings=keys) if usable else None, reply.model

    patches = await rt.gather(*map(patch, list(at_fault)[:MOST_PATCHES]))
    return Revision(edits=tuple(edit for edit, _ in patches if edit), model=patches[0][1] if patches else "")


def _instructions(found: list[Fault]) -> list[str]:
    return list(dict.fromkeys(fault.instruction for fault in found))


def _writer_prompt(messages: tuple[Message, ...], brief: Brief, old: str = "") -> Prompt:
    # Room to overshoot: a text that is too long can be revised, but one that is cut off is lost.
    asked = [3 * (count.max or 2 * (count.min or 0)) for count in brief.counts if count.kind == "words"]
    room = max(min(max(asked, default=2048), 16_000), 768, 2 * prose.estimate_tokens(old))
    return Prompt(role="writer", messages=messages, max_tokens=room, temperature=0.4 if old else 0.7, shown=True)


_APPROACHES: dict[Approach, tuple[Callable[[Runtime, str, Search], Awaitable[Revision]], str]] = {
    "rewrite": (_rewrite, "revised"),
    "trim": (trim, "trimmed sentence by sentence"),
    "patch": (_patch, "with the sentences at fault rewritten"),
    "redraft": (_redraft, "written afresh"),
}
