"""Joins two people's edits of one text."""

from bisect import bisect_left
from typing import NamedTuple

from revisions.engine.diff import as_edits, hunks
from revisions.engine.edits import apply_edits


class Merged(NamedTuple):
    text: str
    overlaps: int
    """The other text's changes that were left out, because the preferred one changes the same place otherwise."""


def merge(base: str, preferred: str, other: str) -> Merged:
    kept, found = as_edits(preferred, hunks(base, preferred)), hunks(base, other)
    offered, same = list(zip(found, as_edits(other, found), strict=True)), set(kept)
    left, overlapping = set(), set()
    for hunk, edit in offered:
        # Edits that only touch clash too: two words put in at one place could read as neither meant.
        next_one = kept[bisect_left(kept, edit.start, key=lambda edit: edit.end) :][:1]
        if next_one and next_one[0].start <= edit.end:
            left.add(hunk.change)
            overlapping |= set() if edit in same else {hunk.change}
    edits = [*kept, *(edit for hunk, edit in offered if hunk.change not in left)]
    return Merged(apply_edits(base, edits), len(overlapping))
