"""How many calls a run is likely to make, before it has made any."""

from revisions.engine.briefs.brief import Brief
from revisions.engine.briefs.parts import fits, part_size
from revisions.engine.evaluation.questions import batches_of
from revisions.engine.text.prose import estimate_tokens


def calls_for(brief: Brief, rounds: int, context: int) -> tuple[int, int]:
    """If the first text will do, and if every round rewrites it. Small edits take more calls, but short ones."""
    draft = brief.own_draft
    parts = 1 if not draft or fits(brief, context, draft) else -(-estimate_tokens(draft) // part_size(brief, context))
    asking = parts * len(list(batches_of(brief)))
    least = asking + (not draft)
    # A revision, its critique and two orders of comparison; then the best against the baseline.
    return least, least + rounds * (parts + 3 * asking) + (2 * asking if rounds > 1 else 0)


def to_read_once(brief: Brief, context: int, text: str) -> tuple[int, int] | None:
    """The least calls and tokens in which the critic reads a long text. None for one that it reads whole."""
    if fits(brief, context, text):
        return None
    asking, tokens = len(list(batches_of(brief))), estimate_tokens(text)
    return -(-tokens // part_size(brief, context)) * asking, tokens * asking
