"""The manager's rules for revising (6 to 10): what to mend, what takes the lead, when to stop, what to offer."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from revisions.engine import prose
from revisions.engine.brief import Brief, Version
from revisions.engine.comparison import Comparison, names
from revisions.engine.critique import Critique, Finding
from revisions.engine.phrasing import quoted
from revisions.engine.values import Value

StopReason = Literal[
    "rubric_met",
    "critic_unsure",
    "judge_unsure",
    "round_limit",
    "call_limit",
    "token_limit",
    "time_limit",
    "compared",
]
Approach = Literal["rewrite", "trim", "patch", "redraft"]


class Fault(Value):
    """One thing for the reviser to mend."""

    key: str
    instruction: str
    finding: Finding | None = None


@dataclass(frozen=True)
class Critiqued:
    version: Version
    critique: Critique


@dataclass(frozen=True)
class Attempt(Critiqued):
    comparison: Comparison
    """Against the lead that it was made from."""


def fingerprint(text: str) -> str:
    lines = (prose.folded(line) for line in text.strip().splitlines())
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def faults(brief: Brief, lead: Critiqued) -> list[Fault]:
    """Failed checks, verified findings, and notes that this version wasn't written for or fails."""
    found = []
    for note in brief.notes:
        result = lead.critique.result(note.criterion.key)
        if note.number not in lead.version.notes or (result and result.status == "fail"):
            asked = f"The author rejected an earlier version, saying: {note.text}" if note.rejected else note.text
            found.append(Fault(key=note.criterion.key, instruction=asked))
    for result in lead.critique.results:
        if result.status == "fail" and result.checked:
            places = result.findings or (None,)
            found += [Fault(key=result.key, instruction=result.detail, finding=finding) for finding in places]
        elif result.status == "fail":
            for finding in (finding for finding in result.findings if finding.verified):
                where = f", at {quoted(finding.quote, 300)}" if finding.quote else ""
                instruction = f"{result.criterion}{where}: {finding.problem}"
                found.append(Fault(key=result.key, instruction=instruction, finding=finding))
    return found


def takes_the_lead(lead: Critiqued, attempt: Attempt) -> bool:
    better, worse = attempt.comparison.having("better"), attempt.comparison.having("worse")
    failed = {result.key for result in lead.critique.must_haves("fail")}
    mended = failed & {result.key for result in attempt.critique.must_haves("pass")} & {r.key for r in better}
    return bool(better and not worse) or (bool(mended) and not any(result.must for result in worse))


@dataclass
class Search:
    """Where a run stands between rounds."""

    brief: Brief
    lead: Critiqued
    seen: set[str]
    """Fingerprints of texts that it would be no use to write again."""
    lead_is_new: bool = False
    set_aside: list[Attempt] = field(default_factory=list)
    setbacks: list[str] = field(default_factory=list)
    """What went wrong since the lead last moved, for the next attempt to hear."""
    approach: Approach = "rewrite"
    _misses: int = 0
    _judge_unsure: bool = False

    def reason_to_stop(self) -> StopReason | None:
        if not faults(self.brief, self.lead):
            met = all(result.status == "pass" for result in self.lead.critique.results if result.counts)
            return "rubric_met" if met else "critic_unsure"
        return "judge_unsure" if self._judge_unsure else None

    def is_repeat(self, text: str) -> bool:
        return fingerprint(text) in self.seen

    def wasted(self, setback: str, *, repeat: bool) -> None:
        """A round that gave no new version."""
        self.setbacks.append(setback)
        self._missed(2 if repeat else 1)

    def weigh(self, attempt: Attempt) -> bool:
        """Whether the attempt took the lead."""
        self.seen.add(fingerprint(attempt.version.text))
        if takes_the_lead(self.lead, attempt):
            crawling = self._is_crawling(attempt.version.text)
            self.lead, self.lead_is_new, self.setbacks = attempt, True, []
            if crawling:
                self._missed(1)
            else:
                self._misses = 0
                self.approach = self.approach if self.approach in self._approaches() else "rewrite"
            return True
        self.set_aside.append(attempt)
        losses = [
            r.detail if r.checked else f"It was worse on {names([r])}." for r in attempt.comparison.having("worse")
        ]
        self.setbacks.append(" ".join(losses) or "It was no better.")
        only_judged_left = not any(result.checked and result.status == "fail" for result in self.lead.critique.results)
        self._judge_unsure = only_judged_left and not losses
        self._missed(1)
        return False

    def offer(self, *, pending: bool) -> Critiqued | None:
        """The new candidate, if there is one."""
        if self.lead_is_new:
            return self.lead
        harmless = [attempt for attempt in self.set_aside if attempt.comparison.harmless]
        return None if pending else max(harmless, key=lambda attempt: _net_gain(attempt.comparison), default=None)

    def _is_crawling(self, text: str) -> bool:
        """Closer to a length limit, but by under half the way: at this pace the rounds run out first."""
        return any(2 * count.excess(text) > count.excess(self.lead.version.text) for count in self.brief.counts)

    def _missed(self, weight: int) -> None:
        self._misses += weight
        if self._misses >= 2:
            approaches = self._approaches()
            position = approaches.index(self.approach) if self.approach in approaches else -1
            self.approach, self._misses = approaches[(position + 1) % len(approaches)], 0

    def _approaches(self) -> list[Approach]:
        fits: dict[Approach, bool] = {
            "rewrite": True,
            "trim": self.brief.too_long(self.lead.version.text),
            "patch": any(fault.finding and fault.finding.quote for fault in faults(self.brief, self.lead)),
            "redraft": True,
        }
        return [approach for approach, fit in fits.items() if fit]


def _net_gain(comparison: Comparison) -> float:
    gains, losses = (sum(r.weight for r in comparison.having(verdict)) for verdict in ("better", "worse"))
    return round(gains - losses, 6)
