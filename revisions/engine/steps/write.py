"""Drafting, and the approaches that revise a text as a whole."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from itertools import product

from revisions.engine.base.paths import StepPath
from revisions.engine.base.phrasing import counted
from revisions.engine.briefs.brief import Brief, Version
from revisions.engine.evidence.sources import Passage
from revisions.engine.ports import AddVersion, FlowFailed, Message, Prompt, Runtime
from revisions.engine.prompting import prompts
from revisions.engine.prompting.answers import Pieces
from revisions.engine.prompting.replies import written_text
from revisions.engine.prompting.structured import json_in, line_schema, list_schema, object_schema
from revisions.engine.revision.shapes import shape_for
from revisions.engine.revision.state import Approach, Fault, RevisionState
from revisions.engine.rubrics.checks.json_text import Json
from revisions.engine.steps.write_parts import revise_passages
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, Revision

MOST_PATCHES = 8


async def draft(rt: Runtime, path: StepPath, brief: Brief, passages: Sequence[Passage] = ()) -> Version:
    corrections = rt.corrections(path)
    for resumed, attempt in product(range(len(corrections) + 1), (1, 2)):
        prompt = draft_prompt(brief, passages, [told for told in corrections[:resumed] if told])
        prompt = prompt.model_copy(update={"max_tokens": prompt.max_tokens * attempt})
        reply = await rt.ask(path / (2 * resumed + attempt), prompt)
        if text := written_text(reply, brief.frame):
            text = text if brief.says_something(text) else await _carried_on(rt, path, brief, text)
            return await add_draft(rt, path, brief, text, reply.model)
    fault = "was cut off before its end" if reply.cut_off else "was empty"
    raise FlowFailed(f"Twice the model's draft {fault}. Resume to try again, or choose another model.", step=path)


async def add_draft(rt: Runtime, path: StepPath, brief: Brief, text: str, model: str, remark: str = "") -> Version:
    summary = f"first draft, {counted(prose.word_count(text), 'words')}{remark}"
    change = AddVersion(text=text, parent=None, model=model, summary=summary, notes=brief.note_numbers)
    return await add_version(rt, path, change)


async def _carried_on(rt: Runtime, path: StepPath, brief: Brief, opening: str) -> str:
    """Told to open with some wording, a small model may write that and stop."""
    messages = prompts.render("carry_on", brief=brief, opening=opening)
    if brief.question:  # Shown the instruction to restate it, the model only does so again.
        messages = prompts.render("answer", brief=brief.model_copy(update={"task": brief.question}))
    rest = written_text(await rt.ask(path / "rest", _writer_prompt(messages, brief)))
    if not rest or not brief.says_something(rest):
        return opening
    start = brief.body(opening).start
    return f"{opening[:start].strip()}\n\n{rest}" if start and not brief.body(rest).start else rest


def draft_prompt(brief: Brief, passages: Sequence[Passage] = (), setbacks: Sequence[str] = ()) -> Prompt:
    return _writer_prompt(prompts.render("draft", brief=brief, passages=passages, setbacks=setbacks), brief)


async def add_version(rt: Runtime, path: StepPath, change: AddVersion) -> Version:
    return Version(number=await rt.save(path / "save", change), text=change.text, notes=change.notes)


async def _rewrite(rt: Runtime, path: StepPath, state: RevisionState) -> Revision:
    text = state.best.version.text
    instructions = [*_instructions(state.faults), *state.bounds.instructions(text)]
    messages = prompts.render(
        "rewrite", brief=state.brief, text=text, instructions=instructions, setbacks=state.setbacks[-2:]
    )
    return await _replace_all(rt, path, state, messages)


async def _redraft(rt: Runtime, path: StepPath, state: RevisionState) -> Revision:
    setbacks = [*_instructions(state.faults), *state.setbacks[-2:]]
    return await _replace_all(rt, path, state, draft_prompt(state.brief, state.passages, setbacks).messages)


async def _replace_all(rt: Runtime, path: StepPath, state: RevisionState, messages: tuple[Message, ...]) -> Revision:
    old = state.best.version.text
    prompt = _writer_prompt(messages, state.brief, old)
    for check in (check for _, check in state.brief.checks if isinstance(check, Json)):
        # Only its outermost type: a server that can't take a person's whole schema would refuse the call.
        outermost = "array" if (check.json_schema or {}).get("type") == "array" else "object"
        prompt = prompt.model_copy(update={"reply_schema": {"type": outermost}, "strict": False})
    reply = await rt.ask(path / "text", prompt)
    return _whole(state, written_text(reply, old), reply.model)


async def _assemble(rt: Runtime, path: StepPath, state: RevisionState) -> Revision:
    brief, best = state.brief, state.best
    shape = shape_for(brief, best.version.text, best.critique)
    assert shape
    schema = object_schema({shape.pieces: list_schema(line_schema(brief), shape.number, shape.number)})
    prompt = _writer_prompt(prompts.render("assemble", brief=brief, shape=shape), brief)
    reply = await rt.ask(path / "pieces", prompt.model_copy(update={"reply_schema": schema, "shown": False}))
    given = Pieces.model_validate(json_in(reply).get(shape.pieces))
    pieces = [piece for piece in given.pieces if prose.words(piece)]
    if len(set(pieces)) != shape.number:
        return await _rewrite(rt, path, state)
    return _whole(state, shape.join(pieces), reply.model)


def _whole(state: RevisionState, new: str, model: str) -> Revision:
    keys = tuple(dict.fromkeys(fault.key for fault in state.faults))
    edit = Edit(start=0, end=len(state.best.version.text), text=new, findings=keys, broad=True)
    return Revision(edits=(edit,) if new else (), model=model)


async def _patch(rt: Runtime, path: StepPath, state: RevisionState) -> Revision:
    """Rewrites only the sentences that findings quote."""
    brief, text = state.brief, state.best.version.text
    spans = prose.sentence_spans(text)
    at_fault: dict[prose.Span, list[Fault]] = defaultdict(list)
    for fault in state.faults:
        start = fault.place.start if fault.place else None
        if span := next((span for span in spans if start is not None and span.start <= start < span.end), None):
            at_fault[span].append(fault)

    async def patch(span: prose.Span) -> tuple[Edit | None, str]:
        old, instructions = text[span.start : span.end], _instructions(at_fault[span])
        messages = prompts.render("patch", brief=brief, text=text, sentence=old, instructions=instructions)
        prompt = Prompt(role="writer", messages=messages, max_tokens=100 + len(old), temperature=0.5)
        reply = await rt.ask(path / span.start, prompt)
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


APPROACHES: dict[Approach, tuple[Callable[[Runtime, StepPath, RevisionState], Awaitable[Revision]], str]] = {
    "rewrite": (_rewrite, "revised"),
    "patch": (_patch, "with the sentences at fault rewritten"),
    "assemble": (_assemble, "restructured"),
    "redraft": (_redraft, "written afresh"),
    "passages": (revise_passages, "revised in part"),
}
