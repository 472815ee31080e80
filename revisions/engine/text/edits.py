"""The one way in which a revision changes a text."""

from collections.abc import Iterable

from revisions.engine.base.values import Value


class Edit(Value):
    """Replaces the code points from `start` up to `end`. A rewrite is one edit over the whole text."""

    start: int
    end: int
    text: str
    findings: tuple[str, ...] = ()
    """The keys of the criteria whose findings asked for it."""
    broad: bool = False
    """It comes from writing a whole passage again, so it may hold changes that nothing asked for."""


class Revision(Value):
    edits: tuple[Edit, ...]
    model: str
    remark: str = ""
    """For the version log."""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits, key=_place):
        if not position <= edit.start <= edit.end <= len(text):
            raise ValueError(f"The edit of {edit.start}:{edit.end} overlaps another or lies outside the text")
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])


def deletion(text: str, span: tuple[int, int]) -> Edit:
    """Takes the narrower of the gaps around the passage with it, so that a paragraph break outlives a sentence."""
    start, end = span
    before, after = len(text[:start].rstrip()), len(text) - len(text[end:].lstrip())
    if before and (after == len(text) or text.count("\n", before, start) <= text.count("\n", end, after)):
        return Edit(start=before, end=end, text="")
    return Edit(start=start, end=after, text="")


def for_criterion(key: str, text: str, edits: Iterable[Edit]) -> list[Edit]:
    """Labels the edits with their cause, and gives them the text's own line endings."""
    ending = "\r\n" if "\r\n" in text else "\n"
    return [
        Edit(start=e.start, end=e.end, text=e.text.replace("\r\n", "\n").replace("\n", ending), findings=(key,))
        for e in edits
    ]


def compose(text: str, first: Iterable[Edit], then: Iterable[Edit]) -> list[Edit]:
    """Edits of `text` that do what `first` does and, to its result, `then`. Those that touch become one."""
    first, shift = sorted(first, key=_place), 0
    between = apply_edits(text, first)
    # Where each edit stands in the text between the two, how much `first` has grown it there, and the edit.
    grown: list[tuple[int, int, int | None, Edit]] = [(edit.start, edit.end, None, edit) for edit in then]
    for edit in first:
        growth = len(edit.text) - (edit.end - edit.start)
        grown.append((edit.start + shift, edit.start + shift + len(edit.text), growth, edit))
        shift += growth

    groups: list[list[tuple[int, int, int | None, Edit]]] = []
    reach = -1
    for item in sorted(grown, key=lambda item: item[:2]):
        if item[0] > reach:
            groups.append([])
        groups[-1].append(item)
        reach = max(reach, item[1])

    composed, shift = [], 0
    for group in groups:
        start, end = group[0][0], max(item[1] for item in group)
        later = [Edit(start=a - start, end=b - start, text=edit.text) for a, b, growth, edit in group if growth is None]
        before, shift = shift, shift + sum(item[2] or 0 for item in group)
        findings = tuple(dict.fromkeys(key for *_, edit in group for key in edit.findings))
        new = apply_edits(between[start:end], later)
        broad = any(edit.broad for *_, edit in group)
        composed.append(Edit(start=start - before, end=end - shift, text=new, findings=findings, broad=broad))
    return composed


def _place(edit: Edit) -> tuple[int, int]:
    return edit.start, edit.end
