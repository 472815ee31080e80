"""Writes a plan's sections side by side, checks each at its hand-over, and joins them into the first draft."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from revisions.engine import prompts
from revisions.engine.brief import Version
from revisions.engine.flows.consult import consult
from revisions.engine.flows.write import add_draft
from revisions.engine.handover import assembled, body_of, fault_in
from revisions.engine.phrasing import counted, listed, quoted
from revisions.engine.plan import Job
from revisions.engine.planning import Outline, Step
from revisions.engine.ports import FlowFailed, Prompt, Runtime
from revisions.engine.replies import answer, line_of, object_schema, written_text
from revisions.engine.sources import Passage

# How much a section's writer is shown of one that it needs.
_MOST_SHOWN = 2500


@dataclass
class _Section:
    step: Step
    text: str = ""
    model: str = ""
    fault: str = ""
    setbacks: list[str] = field(default_factory=list)
    passages: Sequence[Passage] = ()
    attempts: int = 0
    cancelled: bool = False
    settled: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def path(self) -> str:
        return f"0/draft/{self.step.id}"


async def write_sections(rt: Runtime, job: Job, outline: Outline) -> tuple[Version, list[Passage]]:
    sections = {step.id: _Section(step) for step in outline.sections}

    async def take_turn(section: _Section) -> None:
        try:
            await write_in_turn(section)
        finally:
            section.settled.set()

    async def write_in_turn(section: _Section) -> None:
        needed = [sections[id] for id in section.step.needs]
        for other in needed:
            await other.settled.wait()
        if any(other.fault or not (other.text or other.cancelled) for other in needed):
            section.fault = "A section that it needs failed."
            return
        earlier = [other for other in needed if other.text]

        async def write() -> None:
            if not await _write(rt, job, outline, section, earlier):
                raise FlowFailed(section.fault, step=section.path)

        with suppress(FlowFailed):
            if not await rt.unless_cancelled(section.path, section.step.id, write):
                section.text, section.fault, section.cancelled = "", "", True

    # One that fails lets the others finish, so that a resumed run has only that one left to do.
    await rt.gather(*map(take_turn, sections.values()))
    _refuse_failures(sections)
    written = [section for section in sections.values() if section.text]
    for place, section in enumerate(written):
        # Written side by side, two may have said the same. Only now can that be seen.
        texts = [other.text for other in written[:place]]
        section.fault = await rt.step(
            f"{section.path}/among", fault_in, section.text, section.step, outline.sections, texts
        )
        if section.fault:
            await _write(rt, job, outline, section, written[:place], shown=False)
            _refuse_failures(sections)
    if not written:
        raise FlowFailed("Every section was cancelled. Start a new run.", step="")
    text = await rt.step("0/draft/whole", assembled, [(s.step, s.text) for s in written], headings=outline.headings)
    gaps = listed(quoted(section.step.title, 40) for section in sections.values() if section.cancelled)
    remark = f", in {counted(len(written), 'sections')}{f', without {gaps}' if gaps else ''}"
    version = await add_draft(rt, "0/draft", job.brief, text, written[0].model, remark)
    return version, [passage for section in written for passage in section.passages]


def _refuse_failures(sections: dict[str, _Section]) -> None:
    if failed := next((section for section in sections.values() if section.fault), None):
        tried = f"The section {quoted(failed.step.title)} failed {counted(failed.attempts, 'times')}. {failed.fault}"
        raise FlowFailed(f"{tried} Resume with a correction; the other sections are kept.", step=failed.path)


async def _write(
    rt: Runtime, job: Job, outline: Outline, section: _Section, earlier: list[_Section], *, shown: bool = True
) -> bool:
    """Tries until it passes. Every attempt is told of all before it, so none is made twice."""
    assert job.deliberation
    step, corrections, tries = section.step, rt.corrections(section.path), job.deliberation.replans + 1
    if not section.attempts:
        section.passages = await consult(rt, section.path, job, f"{step.title} {step.output}")
    for attempt in count(section.attempts):
        resumed, replanned = divmod(attempt, tries)
        if resumed > len(corrections):
            return False
        if attempt:
            advice = (
                await _reflect(rt, f"{section.path}/{attempt}/replan", section)
                if replanned
                else corrections[resumed - 1]
            )
            section.setbacks.append(f"Attempt {attempt}: {section.fault} {advice}".strip())
        others = [(other.step.title, other.text[-_MOST_SHOWN:]) for other in earlier if shown]
        context = {"outline": outline, "step": step, "earlier": others, "passages": section.passages}
        messages = prompts.render("section", brief=job.brief, setbacks=section.setbacks[-3:], **context)
        prompt = Prompt(role="writer", messages=messages, max_tokens=300 + 4 * step.words, temperature=0.7)
        reply = await rt.ask(f"{section.path}/{attempt}", prompt)
        section.text, section.model, section.attempts = body_of(written_text(reply), step), reply.model, attempt + 1
        texts = [other.text for other in earlier]
        fault = await rt.step(
            f"{section.path}/{attempt}/handover", fault_in, section.text, step, outline.sections, texts
        )
        section.fault = "It ran on until it was cut off." if reply.cut_off else fault
        if not section.fault:
            break
    return True


async def _reflect(rt: Runtime, path: str, section: _Section) -> str:
    sentence = {"type": "string", "maxLength": 200}
    messages = prompts.render("replan", step=section.step, fault=section.fault, opening=section.text[:400])
    schema = object_schema(why=sentence, next_time=sentence)
    given = answer(await rt.ask(path, Prompt(role="writer", messages=messages, max_tokens=200, reply_schema=schema)))
    return line_of(given.get("next_time"))[:400]
