"""What a run is going to do, derived by code and stored before the first call."""

from collections.abc import Sequence
from typing import Any, Literal

from revisions.engine.bounds import CEILINGS, Bounds
from revisions.engine.brief import Brief, Version
from revisions.engine.claims import MOST_CLAIMS, MOST_MOVES
from revisions.engine.critique import Critique
from revisions.engine.estimate import calls_for
from revisions.engine.overruling import Dismissal, Overruling
from revisions.engine.passages import CONTEXT, fits, parts_of
from revisions.engine.phrasing import clipped, counted, listed, quoted
from revisions.engine.planning import Outline
from revisions.engine.revising import Critiqued, Search, fingerprint
from revisions.engine.sources import Passage, Source
from revisions.engine.taste import LeftOut, Taste
from revisions.engine.values import Value

ROUNDS = 3
# A judge that tested at chance isn't asked or, if the administrator wants to see its answers, isn't heeded.
JudgeUse = Literal["heeded", "unheeded", "unasked"]


class Deliberation(Value):
    attended: bool = False
    plan_first: bool = False
    threshold: float = 0.5
    replans: int = 2


class Job(Value):
    """The frozen inputs of an improving run."""

    brief: Brief
    rounds: int
    auto_accept: bool = False
    judge: JudgeUse = "heeded"
    start: Version | None = None
    baseline: Version | None = None
    candidate: Version | None = None
    critiques: dict[int, Critique] = {}
    """Critiques by version number that were made for this very brief and needn't be paid for again."""
    candidate_is_compared: bool = False
    known_texts: tuple[str, ...] = ()
    """Fingerprints of the baseline, the candidate and the rejected versions, none of which is worth writing again."""
    bounds: Bounds = Bounds()
    context: int = CONTEXT
    """In tokens: the least of the three roles' models."""
    dismissals: tuple[Dismissal, ...] = ()
    overrulings: tuple[Overruling, ...] = ()
    taste: Taste = Taste()
    """Where the brief's preferences and examples came from, and what was left out."""
    sources: tuple[Source, ...] = ()
    claims: tuple[str, ...] | None = None
    """Sentences that the person wants evidence for. An empty tuple means all that state a fact."""
    deliberation: Deliberation | None = None
    passages: tuple[Passage, ...] = ()
    """Of the sources, once the first draft has been written from them."""

    def having_read(self, passages: Sequence[Passage]) -> "Job":
        excerpts = dict.fromkeys([*self.brief.excerpts, *(passage.text for passage in passages)])
        brief = self.brief.model_copy(update={"excerpts": tuple(excerpts)})
        return self.model_copy(update={"brief": brief, "passages": tuple(passages)})

    def knowing(self, brief: Brief) -> "Job":
        """With what the run has learnt since it began."""
        return self.model_copy(update={"brief": brief})

    def search_from(self, first: Critiqued) -> Search:
        seen = {fingerprint(first.version.text), *self.known_texts}
        return Search(self.brief, first, seen, self.bounds, self.context, self.passages, drafted_here=not self.start)

    def overruled(self, version: int, against: int | None) -> list[Any]:
        return [said.row for said in self.overrulings if (said.version, said.against) == (version, against)]


class Plan(Value):
    goal: str
    checked: tuple[str, ...]
    judged: tuple[str, ...]
    steps: tuple[str, ...]
    examples: tuple[str, ...] = ()
    """Their titles."""
    left_out: tuple[LeftOut, ...] = ()
    outline: Outline | None = None
    """A deliberate run's."""
    calls: tuple[int, int] | None = None
    """An estimate: the least and the most."""


def derive_plan(job: Job, outline: Outline | None = None) -> Plan:
    brief = job.brief
    given = ["the task", "the whole rubric", "your facts" if brief.material else ""]
    given.append(counted(len(brief.preferences), "preferences") if brief.preferences else "")
    given.append(counted(len(brief.examples), "examples") if brief.examples else "")
    how = "blind and in both orders" if job.judge == "heeded" else "by the checks alone"
    steps = [
        f"Start from v{job.start.number}." if job.start else f"Draft from {listed(filter(None, given))}.",
        "Critique it: code runs the checks, and the critic judges the rest.",
    ]
    if job.sources:
        asked = "its claims" if job.claims is not None or outline else "any claim that the critic doubts"
        steps.append(f"Check {asked} against {counted(len(job.sources), 'sources')}.")
    if job.start and not fits(brief, job.context, job.start.text):
        parts = counted(len(parts_of(brief, job.context, job.start.text)), "passages")
        steps.append(f"Work on it in {parts}, each with an outline, since it is too long for the model's context.")
    if job.rounds:
        steps += [
            *_bounds_in_words(job.bounds, job.start.text if job.start else ""),
            f"Revise what fails, by the smallest edits that do it, for up to {counted(job.rounds, 'rounds')}. "
            "Code makes those that have one right answer.",
            f"Compare each revision, {how}, and build on it only if it is better.",
            "Accept the result if that is recommended and every check passes; otherwise offer it to you."
            if job.auto_accept
            else "Offer the best revision to you. The baseline stays until you decide.",
        ]
    elif job.start and job.start != job.baseline:
        steps.append(f"Compare it with the baseline, {how}.")
    return Plan(
        goal=outline.goal if outline else clipped(brief.task, 400),
        outline=outline,
        calls=_estimate(job, outline) if outline else None,
        checked=tuple(clipped(criterion.wording, 200) for criterion in brief.criteria if criterion.check),
        judged=tuple(criterion.name for criterion in brief.judged),
        steps=tuple(steps),
        examples=tuple(example.title for example in job.taste.examples),
        left_out=job.taste.left_out,
    )


def _estimate(job: Job, outline: Outline) -> tuple[int, int]:
    least, most = calls_for(job.brief, job.rounds * outline.has("revise"), job.context)
    sections, tries = len(outline.sections), 1 + 2 * (job.deliberation.replans if job.deliberation else 0)
    research = MOST_CLAIMS * (MOST_MOVES + 4) * outline.has("evidence")
    return least + max(sections - 1, 0), most + max(sections * tries - 1, 0) + research


def _bounds_in_words(bounds: Bounds, text: str) -> list[str]:
    locks = sum(lock in text for lock in bounds.locks)
    limits = [
        f"change only {quoted(text[slice(*bounds.editable(text))])}" if bounds.outside else "",
        f"leave {counted(locks, 'passages')} locked" if locks else "",
        f"{bounds.depth} only, altering at most {CEILINGS[bounds.depth]:.0%}" if bounds.original else "",
    ]
    return [f"Code holds each revision to this: {listed(filter(None, limits))}."] if any(limits) else []
