"""A run's calls as bars on one scale, which shows what ran side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from revisions.models import Call

# A longer silence, while the run waited for a person or had failed, is drawn as this long.
_LONGEST_GAP = 2.0


class Bar(NamedTuple):
    call: Call
    start: str
    width: str
    """Both in per cent."""


def timeline(calls: Sequence[Call]) -> list[Bar]:
    """`calls` are in the order in which they began."""
    starts, reached, skipped = [], 0.0, 0.0
    for call in calls:
        start = (call.created_at - calls[0].created_at).total_seconds() - skipped
        skipped += (gap := max(start - reached - _LONGEST_GAP, 0))
        starts.append(start - gap)
        reached = max(reached, starts[-1] + call.seconds)
    scale = 100 / (reached or 1)
    return [
        Bar(call, f"{start * scale:.2f}", f"{max(call.seconds * scale, 0.4):.2f}")
        for call, start in zip(calls, starts, strict=True)
    ]
