"""Revises a selection, the lines at fault, or a long text passage by passage. The rest can't change."""

from revisions.engine.base.paths import StepPath
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Brief
from revisions.engine.briefs.parts import Part, fits, part_size, parts_of, split
from revisions.engine.ports import Prompt, Runtime
from revisions.engine.prompting import prompts
from revisions.engine.prompting.replies import written_text
from revisions.engine.revision.faults import Fault
from revisions.engine.revision.state import RevisionState
from revisions.engine.rubrics.checks.counts import Count
from revisions.engine.steps.asking import ask_to_revise
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, Revision
from revisions.engine.text.prose import Span

# A heading or a caption has no words to spare.
SHORTEST_TO_RESIZE = 20


class Assignment(Value):
    place: Span
    part: Part | None
    faults: tuple[Fault, ...]
    words: int
    """How many it should come back with."""


async def revise_passages(
    rt: Runtime, path: StepPath, state: RevisionState, text: str, faults: list[Fault]
) -> Revision:
    brief, bounds = state.brief, state.bounds
    selection = bounds.editable(text) if bounds.outside else None
    work = await rt.step(path / "passages", assignments, brief, state.context, text, faults, selection)
    bare, checks = brief.model_copy(update={"own_draft": ""}), {criterion.key for criterion, _ in brief.checks}

    async def revise(job: Assignment) -> tuple[Edit | None, str]:
        (start, end), old = job.place, text[slice(*job.place)]
        told = [*dict.fromkeys(fault.instruction for fault in job.faults), *bounds.instructions(old)]
        around = {"before": text[:start].rpartition("\n")[2].split()[-8:], "after": _line_at(text, end).split()[:8]}
        # Shown the task, a small model does it again. A failed check at a known place doesn't need it.
        name = "lines" if not selection and all(f.place and f.key in checks for f in job.faults) else "passage"
        messages = prompts.render(
            name, brief=bare, text=old, part=job.part, instructions=told, setbacks=state.setbacks[-2:], **around
        )
        room = 100 + 2 * prose.estimate_tokens(old) + brief.room(2 * job.words)
        prompt = Prompt(role="writer", messages=messages, max_tokens=room, temperature=0.4, shown=len(work) == 1)
        if not (reply := await ask_to_revise(rt, path / start, prompt, old, enclose=state.effort.weak_writer)):
            return None, ""
        new = written_text(reply, old)
        new = new if prose.is_finished(old) or not around["after"] else new.removesuffix(".")
        # A note may ask for any length of a selection, but then one call sees all of it.
        words = None if selection == job.place or bounds.depth == "condense" else job.words
        if not await rt.step(path / start / "check", is_usable, old, new, words):
            return None, reply.model
        keys = tuple(dict.fromkeys(fault.key for fault in job.faults))
        return Edit(start=start, end=end, text=new, findings=keys, broad=True), reply.model

    results = await rt.gather(*map(revise, work))
    edits = tuple(edit for edit, _ in results if edit)
    remark = f"{len(work) - len(edits)} of {len(work)} passages got no usable reply" if len(edits) < len(work) else ""
    return Revision(edits=edits, model=next((model for _, model in results if model), ""), remark=remark)


def assignments(brief: Brief, context: int, text: str, faults: list[Fault], selection: Span | None) -> list[Assignment]:
    parts = [] if fits(brief, context, text) else parts_of(brief, context, text)
    everywhere = [fault for fault in faults if fault.throughout and not fault.place]
    general = {fault.key for fault in everywhere}
    # What is missing goes at the end. A note whose passage has gone has nowhere to go.
    ending, lost = Span(len(text.rstrip()) - 1, len(text.rstrip())), {note.criterion.key for note in brief.notes}
    placed = [(f.place or ending, f) for f in faults if f.place or not (f.throughout or f.key in lost)]
    if selection:
        places = split(text, part_size(brief, context), selection)
    elif everywhere:
        places = [part.place for part in parts]
    else:
        regions = [part.place for part in parts] or [Span(0, len(text))]
        places = [lines for region in regions for lines in _lines_at_fault(text, region, [p for p, _ in placed])]
    lengths = {c.key: check for c, check in brief.checks if isinstance(check, Count) and c.key in general}
    scale = min((_scale(check, text, selection) for check in lengths.values()), default=1)
    found = []
    for place in places:
        words = prose.word_count(text[slice(*place)])
        own = [*(f for at, f in placed if at.overlaps(place)), *(f for f in everywhere if f.key not in lengths)]
        if lengths and (selection or words >= SHORTEST_TO_RESIZE):
            resize = f"It has {words} words; it should have about {(words := round(words * scale))}."
            own += [Fault(key=key, instruction=resize) for key in lengths]
        part = next((part for part in parts if part.place.overlaps(place)), None)
        found += [Assignment(place=place, part=part, faults=tuple(own), words=words)] if own else []
    return found


def is_usable(old: str, new: str, words: int | None) -> bool:
    """One bad reply would get the whole revision set aside. One far too short has left part of its passage out."""
    in_scale = words is None or words / 2 - 3 <= prose.word_count(new) <= 2 * words + 20
    return bool(new) and in_scale and old.count("**") % 2 == new.count("**") % 2


def _scale(check: Count, text: str, selection: Span | None) -> float:
    """By how much what may change has to grow, for the whole to be a little within its limit."""
    off = check.distance(check.count(text)) * (-1.1 if check.excess(text) else 1.1)
    return min(max(1 + off / max(check.count(text[slice(*selection)] if selection else text), 1), 0.5), 2)


def _lines_at_fault(text: str, part: Span, places: list[Span]) -> list[Span]:
    lines: list[Span] = []
    for place in sorted(place for place in places if place.overlaps(part)):
        start = max(text.rfind("\n", 0, place.start) + 1, part.start)
        marks = prose.LINE_MARKS.match(text, start, max(place.start, start))
        start, end = marks.end() if marks else start, min(place.end + len(_line_at(text, place.end)), part.end)
        if lines and start <= lines[-1].end:
            start, end = lines[-1].start, max(lines.pop().end, end)
        lines.append(Span(start, end))
    return lines


def _line_at(text: str, position: int) -> str:
    end = text.find("\n", position)
    return text[position : end if end >= 0 else None].removesuffix("\r")
