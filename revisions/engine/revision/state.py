"""Where a run stands: what to mend, which version is the best so far, when to stop, and what to offer."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from revisions.engine.base.phrasing import quoted
from revisions.engine.base.values import Value
from revisions.engine.briefs.brief import Brief, Version
from revisions.engine.briefs.parts import CONTEXT, fits
from revisions.engine.evaluation.comparison import Comparison, Measured, names
from revisions.engine.evaluation.concerns import Blocker
from revisions.engine.evaluation.critique import Critiqued
from revisions.engine.evidence.sources import Passage
from revisions.engine.revision.shapes import shape_for
from revisions.engine.text import prose
from revisions.engine.text.bounds import Bounds
from revisions.engine.text.places import located

StopReason = Literal[
    "rubric_met",
    "critic_unsure",
    "judge_unsure",
    "out_of_bounds",
    "round_limit",
    "call_limit",
    "token_limit",
    "time_limit",
    "monthly_budget",
    "step_cancelled",
    "compared",
]
How = Literal["checker", "mend", "whole"]
Approach = Literal["rewrite", "patch", "assemble", "redraft", "passages"]


class Fault(Value):
    """One thing for the reviser to mend."""

    key: str
    instruction: str
    place: prose.Span | None = None
    throughout: bool = False
    """With no place: it is in every part of the text, as a length is and a missing heading isn't."""


@dataclass(frozen=True)
class Attempt(Critiqued):
    comparison: Comparison
    """Against the version that it was made from."""
    concerns: tuple[Blocker, ...] = ()


@dataclass(frozen=True)
class Revised:
    version: Version
    how: How
    heading: str = ""
    """What the version log says before the comparison's own words."""


def fingerprint(text: str) -> str:
    lines = (prose.folded(line) for line in text.strip().splitlines())
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def faults(brief: Brief, best: Critiqued) -> list[Fault]:
    """Failed checks, verified findings, and notes that this version wasn't written for or fails."""
    found, everywhere = [], {criterion.key for criterion, check in brief.checks if check.kind in check.throughout}
    for note in brief.notes:
        key, result = note.criterion.key, best.critique.result(note.criterion.key)
        if note.number not in best.version.notes or (result and result.status == "fail"):
            asked = f"The author rejected an earlier version, saying: {note.text}" if note.rejected else note.wording
            place = located(note.quote, best.version.text)
            found.append(Fault(key=key, instruction=asked, place=place, throughout=not note.quote))
    for result in (result for result in best.critique.results if result.status == "fail"):
        standing = [finding for finding in result.findings if finding.verified and not finding.dismissed]
        if result.checked:
            places = [finding.place for finding in standing] if result.findings else [None]
            fault = Fault(key=result.key, instruction=result.detail, throughout=result.key in everywhere)
            found += [fault.model_copy(update={"place": place}) for place in places]
            continue
        for finding in standing:
            where = f", at {quoted(finding.quote, 300)}" if finding.quote else ""
            instruction = f"{result.criterion}{where}: {finding.problem}"
            found.append(Fault(key=result.key, instruction=instruction, place=finding.place))
    return found


def is_new_best(best: Critiqued, attempt: Attempt) -> bool:
    better, worse = attempt.comparison.having("better"), attempt.comparison.having("worse")
    failed = {result.key for result in best.critique.must_haves("fail")}
    mended = failed & {result.key for result in attempt.critique.must_haves("pass")} & {r.key for r in better}
    return bool(better and not worse) or (bool(mended) and not any(result.must for result in worse))


def is_ruled_out(best: Critiqued, measured: Measured) -> bool:
    """Whether code's results alone keep a revision from being the best or the candidate, whatever a model said."""
    checked = [result for result in measured.results if result.checked]
    worse, better = ([r for r in checked if r.verdict == verdict] for verdict in ("worse", "better"))
    may_mend = any(not r.checked or any(r.key == gain.key for gain in better) for r in best.critique.must_haves("fail"))
    return bool(worse) and (any(result.must for result in worse) or not may_mend)


@dataclass
class RevisionState:
    """Where a run stands between rounds."""

    brief: Brief
    best: Critiqued
    seen: set[str]
    """Fingerprints of texts that it would be no use to write again."""
    bounds: Bounds = field(default_factory=Bounds)
    context: int = CONTEXT
    passages: Sequence[Passage] = ()
    """Of the sources, which the first draft was written from."""
    best_is_new: bool = False
    set_aside: list[Attempt] = field(default_factory=list)
    setbacks: list[str] = field(default_factory=list)
    """What went wrong since the best version last changed, for the next attempt to hear."""
    drafted_here: bool = False
    """The run wrote the first text itself, so nobody is attached to its wording."""
    only_corrected: bool = True
    """Only the checker's edits lie between the first text and the best."""
    _mended: bool = False
    """Small edits have been tried on the best, or made it."""
    _turn: int = 0
    _misses: int = 0
    _judge_unsure: bool = False
    _found_no_slip: bool = False

    @property
    def faults(self) -> list[Fault]:
        """Those that the run may do something about."""
        bounds, text = self.bounds, self.best.version.text
        return [
            fault
            for fault in faults(self.brief, self.best)
            if (bounds.can_reach(text, fault.place) if fault.place else fault.throughout or not bounds.outside)
        ]

    def reason_to_stop(self) -> StopReason | None:
        if not self.faults or self._found_no_slip:
            if not self._found_no_slip and (self._fails_a_check or faults(self.brief, self.best)):
                return "out_of_bounds"
            met = all(result.status == "pass" for result in self.best.critique.results if result.counts)
            return "rubric_met" if met else "critic_unsure"
        return "judge_unsure" if self._judge_unsure else None

    @property
    def only_checks_fail(self) -> bool:
        checked = {result.key for result in self.best.critique.results if result.checked}
        return all(fault.key in checked for fault in self.faults)

    def take_turn_to_mend(self) -> bool:
        """Small edits come first, once for each version. A note or a judged fault gets a whole revision before that."""
        due = self._fails_a_check and not self._mended and (self.only_checks_fail or bool(self.setbacks))
        self._mended |= due
        return due

    @property
    def approach(self) -> Approach:
        """How the next whole revision is made."""
        best, free = self.best, not self.bounds.restrict
        if self.bounds.outside or not fits(self.brief, self.context, best.version.text):
            return "passages"
        shape = shape_for(self.brief, best.version.text, best.critique) if free else None
        assemble_first = shape is not None and shape.exact and self.drafted_here and self.only_checks_fail
        quoting = (fault for fault in self.faults if fault.place)
        suitable: list[tuple[Approach, bool]] = [
            ("assemble", assemble_first),
            ("rewrite", True),
            ("patch", not self.only_checks_fail and any(quoting)),
            ("assemble", shape is not None and not assemble_first),
            ("redraft", free),
        ]
        approaches = [approach for approach, fit in suitable if fit]
        return approaches[self._turn % len(approaches)]

    def is_slight(self, how: How) -> bool:
        """Whether the checks alone may choose it as the best. The judge still sees what is offered."""
        return how == "checker" or (how == "mend" and self.drafted_here)

    def is_repeat(self, text: str) -> bool:
        return fingerprint(text) in self.seen

    def wasted(self, setback: str, reply: str | None, *, repeat: bool) -> None:
        """A round that gave no new version. `reply` is the writer's text, before anything was held back."""
        unchanged = reply is not None and fingerprint(reply) == fingerprint(self.best.version.text)
        self.setbacks.append(setback)
        self._missed(2 if repeat or unchanged else 1)
        only_proofreading = {fault.key for fault in self.faults} <= {
            note.criterion.key for note in self.brief.notes if note.proofreading
        }
        unfaulted = all(result.status != "fail" for result in self.best.critique.results)
        self._found_no_slip = unchanged and only_proofreading and unfaulted

    def weigh(self, attempt: Attempt, how: How) -> bool:
        """Whether the attempt became the best."""
        self.seen.add(fingerprint(attempt.version.text))
        # Meeting a limit by cutting far past it is worth another try. It is still offered if none does better.
        over_a_limit = any(limit.excess(self.best.version.text) for limit in self.brief.counts)
        overshot = [concern.detail for concern in attempt.concerns if concern.code == "deep_cut" and over_a_limit]
        if is_new_best(self.best, attempt) and not overshot:
            self.best, self.best_is_new, self.setbacks = attempt, True, []
            self._mended, self._turn, self._misses = how == "mend", 0, 0
            self.only_corrected &= how == "checker"
            return True
        self.set_aside.append(attempt)
        losses = [
            r.detail if r.checked else f"It was worse on {names([r])}." for r in attempt.comparison.having("worse")
        ]
        losses += overshot
        self.setbacks.append(" ".join(losses) or "It was no better.")
        self._judge_unsure = not self._fails_a_check and not losses
        # Told what it lost, a writer may do better. One that moved no check at all won't.
        stuck = self.only_checks_fail and not losses
        if how == "whole":
            self._missed(2 if stuck else 1)
        return False

    def offer(self, *, pending: bool) -> Critiqued | None:
        """The new candidate, if there is one."""
        if self.best_is_new:
            return self.best
        harmless = [attempt for attempt in self.set_aside if attempt.comparison.harmless]
        return None if pending else max(harmless, key=lambda attempt: _net_gain(attempt.comparison), default=None)

    @property
    def _fails_a_check(self) -> bool:
        return any(result.checked and result.status == "fail" for result in self.best.critique.results)

    def _missed(self, weight: int) -> None:
        self._misses += weight
        if self._misses >= 2:
            self._turn, self._misses = self._turn + 1, 0


def _net_gain(comparison: Comparison) -> float:
    gains, losses = (sum(r.weight for r in comparison.having(verdict)) for verdict in ("better", "worse"))
    return round(gains - losses, 6)
