"""What a run has done and what it has cost."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Sum

from revisions.engine import planning
from revisions.engine.brief import blanked
from revisions.engine.plan import Job, Plan
from revisions.engine.planning import Outline
from revisions.engine.values import Value
from revisions.models import Batch, Call, Document, Membership, Run, Step, User
from revisions.queries.control import dismissals_of, locks_of, overrulings_of
from revisions.queries.documents import brief_of
from revisions.queries.preferences import taste_for

V = TypeVar("V", bound=Value)

StepState = Literal["waiting", "running", "done", "failed", "cancelled"]

# Which step of a plan a stage belongs to, once the sections are written.
_KINDS = dict.fromkeys(("research", "cite"), "evidence") | dict.fromkeys(("correct", "revise", "compare"), "revise")
_STOPS = {
    "rubric_met": "Rubric met",
    "critic_unsure": "Stopped: the critic couldn't point to anything to mend",
    "judge_unsure": "Stopped: no verdict tells the texts apart",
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


def stage_of(path: str) -> tuple[int | None, str]:
    """The round, which is None at the run's end, and the stage. Round "2c" weighs what round 2 has cited."""
    round_, name = path.split("/")[:2]
    return int(round_.removesuffix("c")) if round_[0].isdigit() else None, name


class StepRow(NamedTuple):
    path: str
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
        groups: dict[tuple[str, ...], list[StepRow]] = {}
        for step in self.steps:
            groups.setdefault(tuple(step.path.split("/")[:2]), []).append(step)
        return [self._stage(*stage_of(steps[0].path), steps) for steps in groups.values()]

    def _stage(self, round_: int | None, name: str, steps: list[StepRow]) -> Stage:
        done = sum(step.finished_at is not None for step in steps)
        # A stage ends with a write, so until then it is between steps rather than done.
        ends = name in ("plan", "offer", "cite") or any(step.path.endswith(("/save", "/wasted")) for step in steps)
        over = done == len(steps) and (ends or self.run.flow not in ("improve", "try_judge"))
        detail = "no new text" if any(step.path.endswith("/wasted") for step in steps) else ""
        if name == "research":  # Each claim ends with a write, and one that a limit cut short has none.
            over = done == len(steps) and not (self.run.unfinished and self.steps[-1] in steps)
        if not over and name == "judge":
            detail = f"{done} of {len(steps)} calls"
        elif not over and any(step.path.endswith(("/parts", "/passages")) for step in steps):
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
    return reports_on([run])[0]


def usage_of_batch(batch: Batch) -> Usage:
    calls = Call.objects.filter(run__batch_row__batch=batch)
    tokens = Sum("input_tokens", default=0), Sum("output_tokens", default=0)
    return Usage(*calls.aggregate(calls=Count("pk"), read=tokens[0], written=tokens[1], paid=Sum("cost")).values())


def runs_of(member: Membership) -> QuerySet[Run]:
    """What a model made of someone's edits is theirs alone, as the preferences that come of it may be."""
    return member.workspace.runs.filter(~Q(flow="propose") | Q(author=member.user_id))


def improving_runs(document: Document) -> QuerySet[Run]:
    return document.runs.filter(flow="improve")


def latest_run(document: Document) -> Run | None:
    return improving_runs(document).defer("inputs").last()


def latest_run_in_step(document: Document) -> Run | None:
    """Also rereads the manager if need be, so that a run that is done never comes with the one from before it was."""
    run = latest_run(document)
    if run and not run.unfinished and document.manager.next_action in ("wait", "answer"):
        document.manager.refresh_from_db()
    return run


def latest_runs(documents: Collection[UUID]) -> QuerySet[Run]:
    newest = Run.objects.filter(document=OuterRef("pk"), flow="improve").order_by("-created_at").values("pk")[:1]
    ids = Document.objects.filter(pk__in=documents).values_list(Subquery(newest), flat=True)
    return Run.objects.filter(pk__in=list(ids)).defer("inputs")


def stop_in_words(run: Run) -> str:
    return "Failed" if run.status == Run.Status.FAILED else _STOPS.get(run.stop_reason, "")


def plan_of(run: Run | UUID) -> Plan | None:
    stored = (
        Step.objects.filter(run=run, path="0/plan").exclude(finished_at=None).values_list("result", flat=True).last()
    )
    return Plan.model_validate(stored) if stored else None


def step_states(run: Run, outline: Outline) -> dict[str, StepState]:
    paths = list(run.steps.filter(path__regex=r"^0/(draft|plan)/").values_list("path", "finished_at"))
    drafted = any(path == "0/draft/save" for path, _ in paths)
    stage = (run.steps.values_list("path", flat=True).last() or "/").split("/")[1]

    def state(step: planning.Step) -> StepState:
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


def is_resumable(run: Run, document: Document) -> bool:
    """Its frozen inputs must still describe the document, or it would build on a state that is gone."""
    failed = run.status == Run.Status.FAILED and not run.stop_reason.endswith("_limit")
    if not (failed or run.stop_reason == "cancelled") or (run.format, run.state) != (
        Run.FORMAT,
        document.manager.state,
    ):
        return False
    if (
        document.place == Document.Place.BIN
        or document.runs.filter(flow=run.flow, created_at__gt=run.created_at).exists()
    ):
        return False
    if run.flow != "improve":
        return run.flow in ("reword_task", "lab")
    job = Job.model_validate(run.inputs)
    numbers = {version.number for version in (job.start, job.baseline, job.candidate) if version}
    settled = locks_of(document), dismissals_of(document), overrulings_of(document, numbers)
    brief = brief_of(document, job.start.number if job.start else None)
    # An example that has been kept since is no reason to throw away a run's work.
    preferences = taste_for(document, run.author, brief, job.context).preferences
    same_brief = job.brief.as_given == job.taste.applied_to(brief).as_given and preferences == job.taste.preferences
    if document.sources.filter(pk__in=[source.id for source in job.sources], withdrawn=True).exists():
        return False
    return same_brief and (job.bounds.locks, job.dismissals, job.overrulings) == settled


def as_read_by(reader: User, call: Call) -> Call:
    """Not to be saved: for anyone but the run's author, private preferences are blanked."""
    if (private := call.run.private) and call.run.author_id != reader.pk:
        call.messages = [{**message, "content": blanked(message["content"], private)} for message in call.messages]
        call.reply, call.reasoning, call.error = (blanked(t, private) for t in (call.reply, call.reasoning, call.error))
    return call


def outcome_of(run: Run | None, kind: type[V]) -> V | None:
    return kind.model_validate(run.outcome) if run and run.outcome is not None else None
