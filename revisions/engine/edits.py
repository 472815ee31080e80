"""The one way in which a revision changes a text."""

from collections.abc import Iterable

from revisions.engine.values import Value


class Edit(Value):
    """Replaces the code points from `start` up to `end`. A rewrite is one edit over the whole text."""

    start: int
    end: int
    text: str
    findings: tuple[str, ...] = ()
    """The keys of the criteria whose findings asked for it."""


class Revision(Value):
    edits: tuple[Edit, ...]
    model: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not position <= edit.start <= edit.end <= len(text):
            raise ValueError(f"The edit of {edit.start}:{edit.end} overlaps another or lies outside the text")
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])
