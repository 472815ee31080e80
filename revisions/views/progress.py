"""What the progress display shows, for any run."""

from functools import cached_property

from django.conf import settings
from django.utils import timezone

from revisions.llm import builtin
from revisions.models import Document, Run, Scratch, Slot
from revisions.queries import runs


class Progress:
    def __init__(self, run: Run, document: Document | None) -> None:
        self.run, self.stages, self.usage = run, runs.stages(run), runs.usage(run)
        self.plan, self.stop = runs.plan_of(run), runs.stop_in_words(run)
        self.resumable = document is not None and runs.is_resumable(run, document)
        self._last_step = max((step.finished_at or step.created_at for step in run.steps.all()), default=timezone.now())

    @cached_property
    def text(self) -> str:
        return Scratch.objects.filter(run=self.run).values_list("text", flat=True).first() or ""

    @cached_property
    def _is_behind_others(self) -> bool:
        return set(Slot.objects.filter(lease__in=[self.run.lease]).values_list("number", flat=True)) == {None}

    @property
    def time(self) -> str:
        seconds = self.run.seconds
        if self.run.status == Run.Status.RUNNING and not self._is_behind_others:
            # The stored time is as of the run's last write.
            seconds += (timezone.now() - self._last_step).total_seconds()
        minutes, rest = divmod(round(seconds), 60)
        return f"{minutes} min {rest} s" if minutes else f"{rest} s"

    @property
    def delay(self) -> str:
        """Why nothing seems to be happening, where that is known."""
        if self.run.status != Run.Status.RUNNING:
            return "Waiting for a worker." if self.run.status == Run.Status.QUEUED else ""
        if (status := builtin.status(settings.DATA_DIR)).busy:
            return f"The built-in model is {status.phase}."
        if self._is_behind_others:
            return "Waiting for the model, which is busy with another run."
        calls = list(self.run.calls.all())
        return (
            f"Trying again. {calls[-1].error}"
            if calls and calls[-1].error and calls[-1].created_at > self._last_step
            else ""
        )
