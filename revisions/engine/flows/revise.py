"""One round's revision: small edits where they do, else the whole text; and then the checker's turn."""

from revisions.engine.brief import Brief, Version
from revisions.engine.comparison import verdict_on
from revisions.engine.correcting import corrections, outcomes
from revisions.engine.edits import Edit, Revision, apply_edits, compose
from revisions.engine.flows.mend import mend
from revisions.engine.flows.write import APPROACHES, add_version
from revisions.engine.phrasing import listed, quoted
from revisions.engine.ports import CHECKER, AddVersion, LimitReached, Runtime
from revisions.engine.revising import How, Revised, Search


async def correct(rt: Runtime, search: Search) -> Revised | None:
    """The checker's edit of the text that a run starts from, if it has one."""
    lead = search.lead.version
    if search.lead.critique.checks_pass:
        return None
    edits = await rt.step("0/critique/checker", corrections, search.brief, lead.text, drafted=search.drafted_here)
    if not edits or search.is_repeat(apply_edits(lead.text, edits)):
        return None
    return await _add_correction(rt, "0/correct", search.brief, lead, edits, "checker")


async def revise(rt: Runtime, path: str, search: Search) -> Revised | None:
    """The next revision of the lead, or None if the round gave no new text."""
    brief, lead, drafted = search.brief, search.lead.version, search.drafted_here
    how: How = "mend"
    revision, summary, notes = Revision(edits=(), model=""), "mended by small edits", lead.notes
    if search.take_turn_to_mend():
        revision = await mend(rt, f"{path}/mend", brief, lead.text, drafted=drafted)
    if not revision.edits:
        how, (approach, summary) = "whole", APPROACHES[search.approach]
        # A patch isn't told the notes, so it answers only those that its parent did.
        notes = lead.notes if search.approach == "patch" else brief.note_numbers
        try:
            revision = await _with_losses_mended(rt, path, search, await approach(rt, path, search))
        except LimitReached:
            return None

    text = apply_edits(lead.text, revision.edits)
    edits = await rt.step(f"{path}/checker", corrections, brief, text, drafted=drafted) if revision.edits else []
    if not revision.edits or search.is_repeat(apply_edits(text, edits)):
        setback = "repeated an earlier text" if revision.edits else "was cut off, empty or unusable"
        search.wasted(await rt.step(f"{path}/wasted", remark, f"The reply {setback}."), repeat=bool(revision.edits))
        return None
    change = AddVersion(
        text=text, parent=lead.number, summary=f"v{lead.number} {summary}", notes=notes, **dict(revision)
    )
    version = await add_version(rt, path, change)
    if edits:
        return await _add_correction(rt, f"{path}/checker", brief, version, edits, how)
    return Revised(version, how, "small edits" if how == "mend" else "")


async def _with_losses_mended(rt: Runtime, path: str, search: Search, revision: Revision) -> Revision:
    """A whole revision that mends one check and breaks another would be set aside, gain and all."""
    brief, old, drafted = search.brief, search.lead.version.text, search.drafted_here
    new = apply_edits(old, revision.edits)
    if not revision.edits or len(brief.checks) < 2:
        return revision
    if not await rt.step(f"{path}/mixed", is_mixed, brief, old, new, drafted=drafted):
        return revision
    mended = await mend(rt, f"{path}/mend-losses", brief, new, drafted=drafted)
    return Revision(edits=tuple(compose(old, revision.edits, mended.edits)), model=revision.model)


def is_mixed(brief: Brief, old: str, new: str, *, drafted: bool) -> bool:
    before, after = outcomes(brief, old), outcomes(brief, apply_edits(new, corrections(brief, new, drafted=drafted)))
    return {"better", "worse"} <= {verdict_on(before[key], after[key]) for key in before}


async def _add_correction(
    rt: Runtime, path: str, brief: Brief, parent: Version, edits: list[Edit], how: How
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
    return Revised(await add_version(rt, path, change), how, heading)


def remark(text: str) -> str:
    """A step whose only work is to be on the run's record."""
    return text
