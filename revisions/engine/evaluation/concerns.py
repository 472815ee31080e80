"""What code finds in a text, or in its changes, that a person has to see before it goes ahead."""

from collections.abc import Iterable, Iterator
from typing import Literal

from revisions.engine.base.phrasing import counted, listed, quoted
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Brief, Version
from revisions.engine.evaluation.marks import qualifier_marks
from revisions.engine.evidence.claims import Claim
from revisions.engine.text import prose
from revisions.engine.text.diff import hunks
from revisions.engine.text.placeholders import gaps_in

Code = Literal[
    "must_have_failed",
    "not_checked",
    "placeholder",
    "claim_contradicted",
    "no_verdict",
    "not_compared",
    "cut_short",
    "worse",
    "fact_changed",
    "unsourced",
    "deep_cut",
    "note_unanswered",
    "edits_clash",
    "judge_untested",
    "judge_unsound",
]
# A shorter text can lose half of its words with one sentence.
_LEAST_TO_CUT = 40


class Blocker(Value):
    """A reason why a version may not be accepted unread."""

    code: Code
    detail: str


UNSOURCED = Blocker(code="unsourced", detail="It has a number, a date or a link from none of your inputs.")


def left_open(brief: Brief, version: Version) -> Iterator[Blocker]:
    """What a version has left to do. This changes as notes and claims come and go, so it is never stored."""
    if gaps := gaps_in(version.text, bracketed=not brief.wants_placeholders):
        yield Blocker(code="placeholder", detail=f"It still has {listed(gaps, 6)} to fill in.")
    if untrue := list(_contradicted(brief.claims, version.text)):
        yield Blocker(code="claim_contradicted", detail=f"The sources contradict {listed(untrue, 4)}")
    if notes := [quoted(n.text, 60) for n in brief.notes if not n.proofreading and n.number not in version.notes]:
        yield Blocker(code="note_unanswered", detail=f"It wasn't written for the note {listed(notes, 3)}.")


def clash(rival: int, ours: str, theirs: str) -> Blocker:
    if ours == theirs:
        return Blocker(code="edits_clash", detail=f"Two people put {quoted(ours, 300)} in different places.")
    has, other = (quoted(text, 300) if text else "nothing" for text in (ours, theirs))
    return Blocker(code="edits_clash", detail=f"Two people changed one passage. This has {has}; v{rival} has {other}.")


def _contradicted(claims: Iterable[Claim], text: str) -> Iterator[str]:
    return (quoted(c.sentence, 120) for c in claims if c.status == "contradicted" and c.is_open_in(text))


def concerns_about(brief: Brief, old: Version, new: Version) -> Iterator[Blocker]:
    """What the changes from one version to another may have done to its meaning."""
    facts = brief.fact_changes(old.text, new.text)
    qualifiers = qualifier_marks(old.text, new.text, hunks(old.text, new.text))
    if turned := dict.fromkeys(f"{mark.change} a {quoted(mark.old or mark.new)}" for mark in qualifiers):
        yield Blocker(code="fact_changed", detail=f"It {listed(turned, 4)}, which may alter a claim.")
    if lost := [quoted(change.old) for change in facts if change.own]:
        yield Blocker(code="fact_changed", detail=f"It lost or changed your {listed(lost, 4)}.")
    # In a model's draft that nobody has read, a figure that both versions have is no better founded.
    added = facts if old.read or brief.own_draft else brief.fact_changes("", new.text)
    if made_up := [quoted(change.new) for change in added if change.is_made_up]:
        yield Blocker(code="unsourced", detail=f"It has {listed(made_up, 4)}, found in none of your inputs.")
    if not new.by_person and (cut := _deep_cut(brief, old.text, new.text)):
        yield Blocker(code="deep_cut", detail=cut)


def _deep_cut(brief: Brief, old: str, new: str) -> str:
    """To under half of the text or, where it was over a limit, of as much of it as the limit leaves."""
    had, kept = prose.word_count(old), prose.word_count(new)
    over = [limit for limit in brief.counts if limit.max and limit.excess(old)]
    if any(limit.min and not limit.distance(limit.count(new)) for limit in over):
        return ""
    allowed = min((had * (limit.max or 0) / limit.count(old) for limit in over), default=had)
    if kept >= allowed / 2 or (had < _LEAST_TO_CUT and not over):
        return ""
    why = "far more than the limit asks for" if over else "and no limit asked for that"
    return f"It cut the text from {had:,} to {counted(kept, 'words')}, {why}."
