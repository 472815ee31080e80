"""A run's calls as bars on one scale, which shows what ran side by side."""

from typing import NamedTuple

from revisions.engine.planning.plan import Plan
from revisions.models import Call, Run
from revisions.queries.reports import stage_of

# A longer silence, while the run waited for a person or had failed, is drawn as this long.
_LONGEST_GAP = 2.0


class Bar(NamedTuple):
    call: Call
    stage: str
    fault: str
    start: str
    width: str
    """Both in per cent."""


def timeline(run: Run, plan: Plan | None) -> list[Bar]:
    calls = list(run.calls.defer("messages", "reply", "reasoning"))
    faults = dict(run.steps.filter(path__endswith="/handover").values_list("path", "result"))
    titles = {step.id: step.title for step in plan.outline.sections} if plan and plan.outline else {}
    starts, reached, skipped = [], 0.0, 0.0
    for call in calls:
        start = (call.created_at - calls[0].created_at).total_seconds() - skipped
        skipped += (gap := max(start - reached - _LONGEST_GAP, 0))
        starts.append(start - gap)
        reached = max(reached, starts[-1] + call.seconds)
    scale = 100 / (reached or 1)
    return [
        Bar(
            call,
            _stage(call.path, titles),
            faults.get(f"{call.path}/handover") or "",
            f"{start * scale:.2f}",
            f"{max(call.seconds * scale, 0.4):.2f}",
        )
        for call, start in zip(calls, starts, strict=True)
    ]


def _stage(path: str, titles: dict[str, str]) -> str:
    round_, name = stage_of(path)
    *_, last = parts = path.split("/")
    if name == "draft" and parts[2] in titles:
        return f"“{titles[parts[2]]}”, {'replanning' if last == 'replan' else f'attempt {int(last) + 1}'}"
    if name == "research":
        return f"claim {int(parts[2]) + 1}: {'next move' if last == 'move' else last}"
    return f"{name}, at the end" if round_ is None else f"{name}, round {round_}" if round_ else name
