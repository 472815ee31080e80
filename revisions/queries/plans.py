"""A run's plan, and how far each of its steps has come."""

from typing import Literal
from uuid import UUID

from revisions.engine.planning.outline import Outline
from revisions.engine.planning.outline import Step as PlannedStep
from revisions.engine.planning.plan import Plan
from revisions.models import Run, Step

StepState = Literal["waiting", "running", "done", "failed", "cancelled"]


# Which step of a plan a stage belongs to, once the sections are written.
_KINDS = dict.fromkeys(("research", "cite"), "evidence") | dict.fromkeys(("correct", "revise", "compare"), "revise")


def plan_of(run: Run | UUID) -> Plan | None:
    stored = (
        Step.objects.filter(run=run, path="0/plan").exclude(finished_at=None).values_list("result", flat=True).last()
    )
    return Plan.model_validate(stored) if stored else None


def step_states(run: Run, outline: Outline) -> dict[str, StepState]:
    paths = list(run.steps.filter(path__regex=r"^0/(draft|plan)/").values_list("path", "finished_at"))
    drafted = any(path == "0/draft/save" for path, _ in paths)
    stage = (run.steps.values_list("path", flat=True).last() or "/").split("/")[1]

    def state(step: PlannedStep) -> StepState:
        own = f"0/draft/{step.id}"
        if step.id in run.cancelled_steps:
            return "cancelled"
        if run.status == Run.Status.DONE or (step.kind == "section" and drafted):
            return "done"
        if run.status == Run.Status.FAILED and run.failed_step == own:
            return "failed"
        if any(path == own for path, _ in paths):
            return "done"
        begun = any(path.startswith(f"{own}/") for path, _ in paths) or step.kind == _KINDS.get(stage)
        return "running" if begun and run.status == Run.Status.RUNNING else "waiting"

    return {step.id: state(step) for step in outline.steps}
