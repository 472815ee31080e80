"""One round's revision: small edits where they do, else the whole text; and then the checker's turn."""

from revisions.engine.base.paths import StepPath
from revisions.engine.base.phrasing import counted, listed, quoted
from revisions.engine.briefs.brief import Brief, Version
from revisions.engine.evaluation.comparison import verdict_on
from revisions.engine.ports import CHECKER, AddVersion, LimitReached, Runtime
from revisions.engine.revision.correcting import corrections, outcomes
from revisions.engine.revision.state import How, Revised, RevisionState
from revisions.engine.steps.mend import mend
from revisions.engine.steps.write import APPROACHES, add_version
from revisions.engine.text.bounds import confine
from revisions.engine.text.edits import Edit, Revision, apply_edits, compose
from revisions.engine.text.prose import Span


async def correct(rt: Runtime, state: RevisionState) -> Revised | None:
    """The checker's edit of the text that a run starts from, if it has one."""
    best = state.best.version
    if state.best.critique.checks_pass:
        return None
    edits = await _corrections(rt, StepPath("critique") / "checker", state, best.text)
    if not edits or state.is_repeat(apply_edits(best.text, edits)):
        return None
    return await _add_correction(rt, StepPath("correct"), state.brief, best, edits, "checker")


async def revise(rt: Runtime, path: StepPath, state: RevisionState) -> Revised | None:
    """The next revision of the best, or None if the round gave no new text."""
    brief, best = state.brief, state.best.version
    how: How = "mend"
    revision, summary, notes = Revision(edits=(), model=""), "mended by small edits", best.notes
    if state.take_turn_to_mend():
        revision = await mend(rt, path / "mend", state, best.text)
    if not revision.edits:
        how, (approach, summary) = "whole", APPROACHES[state.approach]
        try:
            revision = await _with_losses_mended(rt, path, state, await approach(rt, path, state))
        except LimitReached:
            return None
    reply = apply_edits(best.text, revision.edits) if revision.edits else None
    setback = "repeated an earlier text" if revision.edits else "was cut off, empty or unusable"
    if revision.edits and state.bounds.restrict:
        wanted = [fault.place for fault in state.faults if fault.place]
        confined = await rt.step(path / "bounds", confine, state.bounds, best.text, revision.edits, wanted)
        held_back = f"{counted(confined.held_back, 'changes')} held back" if confined.held_back else ""
        remarks = listed(filter(None, [revision.remark, held_back]))
        revision = Revision(edits=confined.edits, model=revision.model, remark=remarks)
        setback = "changed only what it may not, or too much at once" if held_back and not confined.edits else setback
    text = apply_edits(best.text, revision.edits)
    edits = await _corrections(rt, path / "checker", state, text) if revision.edits else []
    if not revision.edits or state.is_repeat(apply_edits(text, edits)):
        told = await rt.step(path / "wasted", remark, f"The reply {setback}.")
        state.wasted(told, reply, repeat=bool(revision.edits))
        return None
    if how == "whole":
        notes = _answered(state, revision)
    change = AddVersion(
        text=text,
        parent=best.number,
        model=revision.model,
        summary=f"v{best.number} {summary}",
        edits=revision.edits,
        notes=notes,
    )
    version = await add_version(rt, path, change)
    if edits:
        return await _add_correction(rt, path / "checker", brief, version, edits, how, revision.remark)
    return Revised(version, how, "small edits" if how == "mend" else revision.remark)


def _answered(state: RevisionState, revision: Revision) -> tuple[int, ...]:
    """The notes that a whole revision was written for. One made in pieces, or held back in part, may miss some."""
    if state.approach not in ("patch", "passages") and not state.bounds.restrict:
        return state.brief.note_numbers
    places = {fault.key: fault.place for fault in state.faults if fault.place}
    told = {
        key
        for edit in revision.edits
        for key in edit.findings
        if key not in places or places[key].touches(Span(edit.start, edit.end))
    }
    return tuple(sorted({*state.best.version.notes, *(n.number for n in state.brief.notes if n.criterion.key in told)}))


async def _corrections(rt: Runtime, path: StepPath, state: RevisionState, text: str) -> list[Edit]:
    edits = await rt.step(path, corrections, state.brief, text, drafted=state.drafted_here)
    if edits and state.bounds.restrict:
        return list((await rt.step(path / "bounds", confine, state.bounds, text, edits)).edits)
    return edits


async def _with_losses_mended(rt: Runtime, path: StepPath, state: RevisionState, revision: Revision) -> Revision:
    """A whole revision that mends one check and breaks another would be set aside, gain and all."""
    brief, old, drafted = state.brief, state.best.version.text, state.drafted_here
    new = apply_edits(old, revision.edits)
    if not revision.edits or len(brief.checks) < 2 or state.bounds.restrict:
        return revision
    if not await rt.step(path / "mixed", is_mixed, brief, old, new, drafted=drafted):
        return revision
    mended = await mend(rt, path / "mend-losses", state, new)
    return revision.model_copy(update={"edits": tuple(compose(old, revision.edits, mended.edits))})


def is_mixed(brief: Brief, old: str, new: str, *, drafted: bool) -> bool:
    before, after = outcomes(brief, old), outcomes(brief, apply_edits(new, corrections(brief, new, drafted=drafted)))
    return {"better", "worse"} <= {verdict_on(before[key], after[key]) for key in before}


async def _add_correction(
    rt: Runtime, path: StepPath, brief: Brief, parent: Version, edits: list[Edit], how: How, remark: str = ""
) -> Revised:
    keys = {key for edit in edits for key in edit.findings}
    names = listed((quoted(criterion.name, 50) for criterion, _ in brief.checks if criterion.key in keys), 4)
    heading = f"the checker's edit of v{parent.number}"
    change = AddVersion(
        text=apply_edits(parent.text, edits),
        parent=parent.number,
        model=CHECKER,
        summary=f"{heading}, for {names}",
        edits=tuple(edits),
        notes=parent.notes,
    )
    heading = heading if how == "checker" else f"v{parent.number} and the checker's edit of it"
    return Revised(await add_version(rt, path, change), how, f"{heading} ({remark})" if remark else heading)


def remark(text: str) -> str:
    """A step whose only work is to be on the run's record."""
    return text
