"""What a person does to a deliberate run: answering its question, approving its plan, cancelling a step."""

from collections.abc import Sequence

from django.db.models.functions import Now
from django.utils import timezone

from revisions.engine.base.paths import StepPath
from revisions.engine.base.refusals import Conflict, NotFound
from revisions.engine.base.values import valid_remark
from revisions.engine.planning.outline import Answer, Outline, Step, edited
from revisions.engine.steps.deliberate import APPROVAL, QUESTION
from revisions.models import Question, Run, User
from revisions.queries.plans import plan_of, step_states
from revisions.services.activity import record_on
from revisions.services.runs import DELIVERY, holding, queue


def answer_question(run: Run, *, author: User | None, text: str) -> None:
    """No text means "use your judgement"."""
    text = valid_remark(text, "answer", required=False)
    with holding(run):
        question = _asking(run, QUESTION, "an answer")
        assert run.document
        Question.objects.create(document=run.document, author=author, text=question, answer=text)
        record_on(run.document, author, "answered a run's question" if text else "left a question to the run", text)
        _go_on(run, Answer(text=text))


def approve_plan(run: Run, *, author: User | None, steps: Sequence[Step] | None = None) -> None:
    with holding(run):
        _asking(run, APPROVAL, "its plan to be approved")
        assert run.document
        outline = _outline(run)
        chosen = outline.steps if steps is None else edited(outline, steps)
        record_on(run.document, author, "approved a run's plan" if chosen == outline.steps else "changed a run's plan")
        _go_on(run, Answer(steps=chosen))


def cancel_step(run: Run, *, author: User | None, id: str) -> None:
    """The run goes on without it. In a run that has failed, that holds once it is resumed."""
    with holding(run):
        run.refresh_from_db()
        outline = _outline(run)
        if not (step := next((step for step in outline.steps if step.id == id), None)):
            raise NotFound("The plan has no such step.")
        states = step_states(run, outline)
        if run.status == Run.Status.WAITING or states[id] == "done":
            why = "has finished" if states[id] == "done" else "hasn't begun. Remove it from the plan instead"
            raise Conflict(f"That step {why}.", code="step_settled")
        if step.kind == "section" and all(
            states[other.id] == "cancelled" for other in outline.sections if other != step
        ):
            raise Conflict("That is the last section left. Cancel the run instead.", code="step_settled")
        if states[id] != "cancelled" and run.document:
            Run.objects.filter(pk=run.pk).update(cancelled_steps=[*run.cancelled_steps, id])
            record_on(run.document, author, f"cancelled the step “{step.title}”")


def _outline(run: Run) -> Outline:
    if not (plan := plan_of(run)) or not plan.outline:
        raise NotFound("This run has no plan with steps.")
    return plan.outline


def _asking(run: Run, path: StepPath, what: str) -> str:
    run.refresh_from_db()
    if run.status != Run.Status.WAITING or not run.asking or run.asking["path"] != path.key:
        raise Conflict(f"This run isn't waiting for {what}.", code="not_waiting")
    return str(run.asking["question"])


def _go_on(run: Run, answer: Answer) -> None:
    assert run.asking
    answers = {**run.answers, run.asking["path"]: answer.model_dump(mode="json")}
    queued = {"status": Run.Status.QUEUED, "due_at": Now() + DELIVERY, "queued_at": timezone.now()}
    Run.objects.filter(pk=run.pk).update(answers=answers, asking=None, **queued)
    queue(run.pk)
