"""What a run has done, what it has cost, and why it stopped."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from django.db.models import Count, Sum

from revisions.models import Batch, Call, Run, Step
from revisions.models.prepared import fetch

_STOPS = {
    "rubric_met": "Finished: the critic asked for nothing more",
    "critic_unsure": "Stopped: the critic couldn't point to anything to mend",
    "judge_unsure": "Stopped: no verdict tells the texts apart",
    "no_gain": "Stopped: the last round gained nothing",
    "out_of_bounds": "Stopped: what is left is locked, dismissed or outside the selection",
    "round_limit": "Stopped: no rounds left",
    "call_limit": "Stopped at the limit on calls",
    "token_limit": "Stopped at the limit on tokens",
    "time_limit": "Stopped at the limit on time",
    "monthly_budget": "Stopped: the month's budget is spent",
    "step_cancelled": "Stopped: revising was taken out of the plan",
    "held": "Held",
    "sent": "Sent",
    "undelivered": "Not delivered",
    "compared": "Assessed without revising",
    "judge_tested": "Tested",
    "answered": "Done",
    "example_deleted": "Cancelled: a document that it drew on was deleted",
    "cancelled": "Cancelled",
    "decision": "Cancelled by a decision",
    "binned": "Cancelled: the document went to the bin",
    "hand_edit": "Cancelled by a hand edit",
}


@dataclass(frozen=True)
class Stage:
    """The steps of one round that make up one tick on the page."""

    name: str
    round: int | None
    status: Literal["running", "done", "stopped"]
    detail: str


@dataclass(frozen=True)
class Usage:
    calls: int
    input_tokens: int
    output_tokens: int
    cost: Decimal | None


class StepRow(NamedTuple):
    round: int | None
    stage: str
    after_citing: bool
    action: str
    created_at: datetime
    finished_at: datetime | None


class CallRow(NamedTuple):
    input_tokens: int
    output_tokens: int
    cost: Decimal | None
    error: str
    created_at: datetime


@dataclass(frozen=True)
class Report:
    """A run with the outline of its steps and calls. They are tuples because a list of runs has thousands."""

    run: Run
    steps: list[StepRow] = field(default_factory=list)
    calls: list[CallRow] = field(default_factory=list)

    @property
    def stages(self) -> list[Stage]:
        groups: dict[tuple[int | None, str, bool], list[StepRow]] = {}
        for step in self.steps:
            groups.setdefault((step.round, step.stage, step.after_citing), []).append(step)
        return [self._stage(round_, name, steps) for (round_, name, _), steps in groups.items()]

    def _stage(self, round_: int | None, name: str, steps: list[StepRow]) -> Stage:
        actions = {step.action for step in steps}
        done = sum(step.finished_at is not None for step in steps)
        # A stage ends with a write, so until then it is between steps rather than done.
        ends = name in ("plan", "offer", "cite", "audit") or bool(actions & {"save", "wasted"})
        over = done == len(steps) and (ends or self.run.flow not in ("improve", "try_judge"))
        detail = "no new text" if "wasted" in actions else ""
        if name == "research":  # Each claim ends with a write, and one that a limit cut short has none.
            over = done == len(steps) and not (self.run.unfinished and self.steps[-1] in steps)
        if not over and name == "judge":
            detail = f"{done} of {len(steps)} calls"
        elif not over and actions & {"parts", "passages"}:
            detail = f"{done} of {len(steps)} steps"
        return Stage(name, round_, "done" if over else "running" if self.run.unfinished else "stopped", detail)

    @property
    def usage(self) -> Usage:
        costs = [call.cost for call in self.calls if call.cost is not None]
        tokens = sum(call.input_tokens for call in self.calls), sum(call.output_tokens for call in self.calls)
        return Usage(len(self.calls), *tokens, sum(costs, Decimal()) if costs else None)


def reports_on(runs: Iterable[Run]) -> list[Report]:
    reports = {run.pk: Report(run) for run in runs}
    for run, *step in Step.objects.filter(run__in=list(reports)).values_list("run", *StepRow._fields):
        reports[run].steps.append(StepRow(*step))
    for run, *call in Call.objects.filter(run__in=list(reports)).values_list("run", *CallRow._fields):
        reports[run].calls.append(CallRow(*call))
    return list(reports.values())


def report_on(run: Run) -> Report:
    steps = fetch(lambda id: Step.objects.filter(run=id).values_list(*StepRow._fields), run)
    calls = fetch(lambda id: Call.objects.filter(run=id).values_list(*CallRow._fields), run)
    return Report(run, list(map(StepRow._make, steps)), list(map(CallRow._make, calls)))


def usage_of_batch(batch: Batch) -> Usage:
    calls = Call.objects.filter(run__document__in=batch.rows.values("document"), run__flow="improve")
    tokens = Sum("input_tokens", default=0), Sum("output_tokens", default=0)
    return Usage(*calls.aggregate(calls=Count("pk"), read=tokens[0], written=tokens[1], paid=Sum("cost")).values())


def stop_in_words(run: Run) -> str:
    return "Failed" if run.status == Run.Status.FAILED else _STOPS.get(run.stop_reason, "")
