"""Drafting, and the approaches that revise a text as a whole."""

from collections.abc import Awaitable, Iterable, Iterator, Sequence
from itertools import product

from revisions.engine.base.paths import StepPath
from revisions.engine.base.phrasing import counted
from revisions.engine.briefs.brief import TASK_KEY, Brief, Version
from revisions.engine.evidence.sources import Passage
from revisions.engine.ports import AddVersion, FlowFailed, Message, Prompt, Runtime
from revisions.engine.prompting import prompts
from revisions.engine.prompting.replies import without_an_aside, written_text
from revisions.engine.revision.faults import Fault, failed_checks, unanswered_notes
from revisions.engine.revision.state import How, RevisionState
from revisions.engine.rubrics.checks.json_text import Json
from revisions.engine.steps.asking import ask, ask_to_revise
from revisions.engine.steps.tighten import overruns, tighten
from revisions.engine.steps.write_parts import revise_passages
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, Revision

_ROOM_FOR_NOTES = 2000
_THE_TASK = Fault(key=TASK_KEY, instruction="Make it do the task as well as it can be done.", throughout=True)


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


async def write(rt: Runtime, path: StepPath, state: RevisionState, how: How) -> Revision:
    """A round's revision of the best. The chat turn is told what code has measured, and no critic's view."""
    brief, best, faults = state.brief, state.best, state.faults
    text = best.version.text
    if how == "chat":
        asked = [*unanswered_notes(brief, best.version), *failed_checks(brief, best.critique.results)]
        faults = [*state.within_reach(text, asked), *([] if brief.notes else [_THE_TASK])]
    if not state.is_seen_whole(text):
        return await revise_passages(rt, path, state, text, faults)
    if how != "chat":
        state.takes = (state.takes or await _other_takes(rt, path / "takes", state)) if state.wants_other_takes else []
        return await _rewrite(rt, path, state, text, faults, judged=True, others=state.takes)
    if state.effort.weak_writer and state.bounds.depth == "proofread" and all(n.proofreading for n in brief.notes):
        # Shown the task and the criteria, it starts to reword.
        messages = prompts.render("proofread", text=text)
        return await _replace_all(rt, path, state, text, messages, [*faults, *state.faults])
    measured = _instructions(state.within_reach(text, failed_checks(brief, best.critique.results)))
    told = [*(f"Code finds: {fault}" for fault in measured), *state.bounds.instructions(text)]
    messages = prompts.render("chat", brief=brief, text=text, instructions=told, setbacks=state.setbacks[-2:])
    # Nobody told it of the findings, but they say why a change at their place was needed.
    return await _replace_all(rt, path, state, text, messages, [*faults, *state.faults])


async def _other_takes(rt: Runtime, path: StepPath, state: RevisionState) -> list[str]:
    """The same job, done afresh. A writer who only mends findings stays close to one draft, and so to its luck."""
    brief, start = state.brief, state.began_with

    async def take(number: int) -> str:
        if state.drafted_here:
            messages = prompts.render("draft", brief=brief, passages=state.passages, setbacks=(), take=number)
        else:
            told = state.bounds.instructions(start)
            messages = prompts.render("chat", brief=brief, text=start, instructions=told, setbacks=(), take=number)
        prompt = _writer_prompt(messages, brief, start).model_copy(update={"temperature": 1.0, "shown": False})
        return written_text(reply, start) if (reply := await ask(rt, path / number, prompt)) else ""

    return [text for text in dict.fromkeys(await rt.gather(take(1), take(2))) if text]


def attempts(
    rt: Runtime, path: StepPath, state: RevisionState, text: str, faults: list[Fault]
) -> Iterator[Awaitable[Revision]]:
    """At failed checks, each in another way where there is one, since samples of one prompt tend to fail alike."""
    if not state.is_seen_whole(text):
        yield revise_passages(rt, path / 1, state, text, faults)
        return
    if state.effort.weak_writer and (over := overruns(state.brief, text)):
        yield tighten(rt, path / "tighten", state.brief, state.bounds, text)
        if not (faults := [fault for fault in faults if fault.key not in over]):
            return
    placed = [fault for fault in faults if fault.place]
    ways = ["rewrite", *(["lines"] if placed else []), *(["afresh"] if state.may_redraft else []), "rewrite", "rewrite"]
    for number, way in enumerate(ways[: state.effort.attempts]):
        here = path / (number + 1)
        if way == "lines":
            yield revise_passages(rt, here, state, text, placed)
        elif way == "afresh":
            told = [f"In one of them: {fault}" for fault in _instructions(faults)] + _aims(state.brief, text, number)
            yield _replace_all(
                rt, here, state, text, draft_prompt(state.brief, state.passages, told).messages, faults, number
            )
        else:
            yield _rewrite(rt, here, state, text, faults, judged=False, number=number)


def _aims(brief: Brief, text: str, number: int) -> list[str]:
    """A model can't count as it writes, so each attempt aims further inside a limit."""
    aims = []
    for limit in (limit for limit in brief.counts if limit.kind in ("words", "characters")):
        if limit.distance(has := limit.count(text)):
            least, most, margin = limit.min or 0, limit.max or 2 * (limit.min or 0), 0.04 + 0.08 * number
            middle = (least + most) / 2
            aim = max(most * (1 - margin), middle) if has > most else min(least * (1 + 2 * margin), middle)
            aims.append(
                f"{'Cut' if has > most else 'Add'} about {abs(has - round(aim))} {limit.kind}, to reach {round(aim)}."
            )
    return aims


async def _rewrite(
    rt: Runtime,
    path: StepPath,
    state: RevisionState,
    text: str,
    faults: list[Fault],
    *,
    judged: bool,
    number: int = 0,
    others: Sequence[str] = (),
) -> Revision:
    told = [*_instructions(faults), *_aims(state.brief, text, number), *state.bounds.instructions(text)]
    context = {"text": text, "instructions": told, "judged": judged, "others": others, "setbacks": state.setbacks[-2:]}
    # What it has to put back, it is told.
    shown = state.brief.model_copy(update={"own_draft": ""}) if state.effort.weak_writer else state.brief
    messages = prompts.render("rewrite", brief=shown, **context)
    return await _replace_all(rt, path, state, text, messages, faults, number, _ROOM_FOR_NOTES if others else 0)


async def _replace_all(
    rt: Runtime,
    path: StepPath,
    state: RevisionState,
    old: str,
    messages: tuple[Message, ...],
    faults: list[Fault],
    number: int = 0,
    more_room: int = 0,
) -> Revision:
    prompt = _writer_prompt(messages, state.brief, old, more_room)
    if state.bounds.depth == "proofread":  # A slip has one right answer, and any other choice is a rewording.
        prompt = prompt.model_copy(update={"temperature": 0})
    if number:  # The page has room for one text as it is written.
        prompt = prompt.model_copy(update={"temperature": 0.8, "shown": False})
    for check in (check for _, check in state.brief.checks if isinstance(check, Json)):
        # Only its outermost type: a server that can't take a person's whole schema would refuse the call.
        outermost = "array" if (check.json_schema or {}).get("type") == "array" else "object"
        prompt = prompt.model_copy(update={"reply_schema": {"type": outermost}, "strict": False})
    # A schema leaves no room for remarks, and a proofreading's bounds let none through.
    enclose = state.effort.weak_writer and not prompt.reply_schema and state.bounds.depth != "proofread"
    reply = await ask_to_revise(rt, path / "text", prompt, old, enclose=enclose)
    if not reply or not (new := written_text(reply, old)):
        return Revision(edits=(), model="")
    if state.effort.weak_writer and not state.brief.has_notes:
        new = without_an_aside(new, old.strip())
    keys = tuple(dict.fromkeys(fault.key for fault in faults))
    return Revision(edits=(Edit(start=0, end=len(old), text=new, findings=keys, broad=True),), model=reply.model)


def _instructions(found: Iterable[Fault]) -> list[str]:
    return list(dict.fromkeys(fault.instruction for fault in found))


def _writer_prompt(messages: tuple[Message, ...], brief: Brief, old: str = "", more_room: int = 0) -> Prompt:
    # Room to overshoot: a text that is too long can be revised, but one that is cut off is lost.
    asked = [3 * (count.max or 2 * (count.min or 0)) for count in brief.counts if count.kind == "words"]
    room = max(min(brief.room(max(*asked, 768) if asked else 2048), 16_000), 2 * prose.estimate_tokens(old)) + more_room
    return Prompt(role="writer", messages=messages, max_tokens=room, temperature=0.4 if old else 0.7, shown=True)
