"""A word diff, as data. The segments rebuild both texts exactly."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex
from rapidfuzz.distance import Indel

from revisions.engine.prose import UNSPACED

_LETTERS = rf"[[\w\p{{M}}]--[{UNSPACED}]]+"
# Coarse to fine: what two long texts share is matched in large pieces, which keeps the word level small.
_LINES = regex.compile(r"[^\n]+\n*|\n+")
_SENTENCES = regex.compile(r".+?(?:[.!?]\s+|[。！？\n]|\Z)", regex.DOTALL)
_WORDS = regex.compile(rf"{_LETTERS}(?:(?:['’-]|(?<=\d)[.,](?=\d)){_LETTERS})*|\s+|\X", regex.V1)
# Aligning costs the product of the two lengths. Past this, a passage is shown as replaced whole.
_MOST_PAIRS = 2_000_000_000


class Segment(NamedTuple):
    op: Literal["equal", "delete", "insert"]
    text: str


class Passage(NamedTuple):
    old: str
    new: str

    @property
    def same(self) -> bool:
        return self.old == self.new


def diff(old: str, new: str) -> list[Segment]:
    segments = []
    for passage in passages(old, new):
        if passage.same:
            segments.append(Segment("equal", passage.old))
        else:
            segments += [Segment("delete", passage.old), Segment("insert", passage.new)]
    return [segment for segment in segments if segment.text]


def passages(old: str, new: str) -> list[Passage]:
    """Unchanged and changed passages, in turn."""
    found = _joined(list(_aligned(old, new, [_LINES, _SENTENCES, _WORDS])))
    # A lone space or "the" between two changes is a coincidence, and reads better as part of one change.
    found = _joined(found, absorb={i for i in range(1, len(found) - 1) if _is_scrap(*found[i - 1 : i + 2])})
    return _joined([part for passage in found for part in _without_shared_spaces(passage)])


def _without_shared_spaces(passage: Passage) -> list[Passage]:
    old, new = passage
    head = " " if old[:1] == new[:1] == " " else ""
    old, new = old.removeprefix(head), new.removeprefix(head)
    tail = " " if old[-1:] == new[-1:] == " " else ""
    return [Passage(head, head), Passage(old.removesuffix(tail), new.removesuffix(tail)), Passage(tail, tail)]


def _is_scrap(before: Passage, passage: Passage, after: Passage) -> bool:
    if not passage.same or "\n" in passage.old:
        return False
    rewritten = bool(before.old and before.new) or bool(after.old and after.new)
    smaller_change = min(max(map(len, before)), max(map(len, after)))
    return passage.old.isspace() or (rewritten and len(passage.old) <= 6 and smaller_change > 2 * len(passage.old))


def _aligned(old: str, new: str, levels: list[regex.Pattern[str]]) -> Iterator[Passage]:
    if not (levels and old and new) or old == new:
        yield Passage(old, new)
        return
    a, b = levels[0].findall(old), levels[0].findall(new)
    if len(a) * len(b) > _MOST_PAIRS:
        yield Passage(old, new)
        return
    ids: dict[str, int] = {}
    a_ids, b_ids = ([ids.setdefault(token, len(ids)) for token in tokens] for tokens in (a, b))
    i = j = 0
    for block in Indel.editops(a_ids, b_ids).as_matching_blocks():
        yield from _aligned("".join(a[i : block.a]), "".join(b[j : block.b]), levels[1:])
        i, j = block.a + block.size, block.b + block.size
        shared = "".join(a[block.a : i])
        yield Passage(shared, shared)


def _joined(found: list[Passage], absorb: set[int] | None = None) -> list[Passage]:
    runs: list[tuple[bool, list[Passage]]] = []
    for index, passage in enumerate(found):
        if passage.old or passage.new:
            same = passage.same and index not in (absorb or ())
            if not runs or runs[-1][0] != same:
                runs.append((same, []))
            runs[-1][1].append(passage)
    return [Passage("".join(p.old for p in run), "".join(p.new for p in run)) for _, run in runs]
