"""The versions as a tree, newest first, drawn in lanes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# Branches past these share the last lane.
MOST_LANES = 5


@dataclass(frozen=True)
class LogLine:
    number: int
    parent: int | None
    name: str
    summary: str
    role: str
    author: str | None


def with_lanes(lines: Sequence[LogLine]) -> Iterator[tuple[LogLine, list[str]]]:
    """For each lane, which ways a line leaves the level of this version's dot."""
    awaited: list[set[int]] = []
    rows = []
    for line in lines:
        arriving = [lane for lane, parents in enumerate(awaited) if line.number in parents]
        free = next((lane for lane, parents in enumerate(awaited) if not parents), min(len(awaited), MOST_LANES - 1))
        own, above = arriving[0] if arriving else free, [bool(parents) for parents in awaited]
        if own == len(awaited):
            awaited.append(set())
            above.append(False)
        awaited = [parents - {line.number} for parents in awaited]
        awaited[own] |= {line.parent} if line.parent else set()
        last = arriving[-1] if arriving else own
        ways = [
            {"dot": n == own, "up": above[n], "down": bool(parents), "west": own < n <= last, "east": own <= n < last}
            for n, parents in enumerate(awaited)
        ]
        rows.append((line, [" ".join(way for way, taken in lane.items() if taken) for lane in ways]))
    return ((line, lanes + [""] * (len(awaited) - len(lanes))) for line, lanes in rows)
