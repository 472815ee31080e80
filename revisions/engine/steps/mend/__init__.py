"""Mends failed checks one at a time, each by the smallest edit that could do it. The rest stays byte for byte."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from revisions.engine.base.paths import StepPath
from revisions.engine.ports import LimitReached, Runtime
from revisions.engine.revision.state import RevisionState
from revisions.engine.steps.mend import adding, marking, rewording, trimming
from revisions.engine.steps.mend.work import Work
from revisions.engine.text.edits import Revision

Mender = Callable[[Work, str, Any], Awaitable[None]]

# In the order that undoes least: what adds words, what changes them, what deletes them, what only marks them.
# A kind that isn't named here has the sentences reworded that its check points to.
_MENDERS: list[tuple[Mender, tuple[str, ...] | None]] = [
    (adding.add_title, ("title",)),
    (adding.add_postscript, ("postscript",)),
    (adding.add_bullets, ("bullets",)),
    (adding.add_terms, ("includes",)),
    (adding.add_placeholders, ("placeholders",)),
    (adding.add_paragraphs, ("words", "characters", "sentences", "paragraphs")),
    (rewording.reword_opening, ("starts_with", "paragraph_starts_with")),
    (rewording.reword_sentences, None),
    (trimming.drop_surplus, ("bullets", "sentences")),
    (trimming.trim, ("words", "characters")),
    (marking.mark_phrases, ("highlights", "capital_words")),
]


async def mend(rt: Runtime, path: StepPath, state: RevisionState, text: str) -> Revision:
    work = Work(rt, path, state, text)
    await work.begin()
    with suppress(LimitReached):  # What was mended until then is paid for, and stands.
        for mender, kinds in _MENDERS:
            for criterion, check in state.brief.checks:
                if work.off(criterion.key) and work.may_mend(criterion.key) and (kinds is None or check.kind in kinds):
                    await mender(work, criterion.key, check)
    return Revision(edits=tuple(work.edits), model=work.model)
