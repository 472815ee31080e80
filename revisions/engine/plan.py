"""What a run is going to do, derived by code and stored before the first call."""

from typing import Literal

from revisions.engine.brief import Brief, Version
from revisions.engine.critique import Critique
from revisions.engine.phrasing import clipped, counted, listed
from revisions.engine.values import Value

ROUNDS = 3
# A judge that tested at chance isn't asked or, if the administrator wants to see its answers, isn't heeded.
JudgeUse = Literal["heeded", "unheeded", "unasked"]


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


class Plan(Value):
    goal: str
    checked: tuple[str, ...]
    judged: tuple[str, ...]
    steps: tuple[str, ...]


def derive_plan(job: Job) -> Plan:
    brief = job.brief
    given = ["the task", "the whole rubric", "your facts" if brief.material else ""]
    given.append(counted(len(brief.preferences), "preferences") if brief.preferences else "")
    how = "blind and in both orders" if job.judge == "heeded" else "by the checks alone"
    steps = [
        f"Start from v{job.start.number}." if job.start else f"Draft from {listed(filter(None, given))}.",
        "Critique it: code runs the checks, and the critic judges the rest.",
    ]
    if job.rounds:
        steps += [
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
        goal=clipped(brief.task, 400),
        checked=tuple(clipped(criterion.wording, 200) for criterion in brief.criteria if criterion.check),
        judged=tuple(criterion.name for criterion in brief.judged),
        steps=tuple(steps),
    )
