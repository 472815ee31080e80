from django.db import models
from django.urls import reverse

from revisions.models.accounts import User, Workspace
from revisions.models.base import Row
from revisions.models.documents import Document
from revisions.models.rubrics import RubricEdition
from revisions.models.runs import Run


class Batch(Row):
    class Status(models.TextChoices):
        READY = "ready"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="batches")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=200)
    rubric = models.ForeignKey(RubricEdition, models.RESTRICT, related_name="+")
    task = models.TextField(blank=True, help_text="For the rows that have none.")
    rounds = models.PositiveIntegerField()
    columns = models.JSONField(default=list, help_text="The table's other columns, which are only carried along.")
    losses = models.JSONField(default=list, help_text="What may have been misread in the file.")
    least_calls = models.PositiveIntegerField()
    most_calls = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.READY, db_index=True)

    class Meta:
        ordering = ["-created_at"]

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])


class BatchRow(Row):
    """It becomes a document when its turn comes, and is deleted with that."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rows")
    number = models.PositiveIntegerField(help_text="In the file.")
    title = models.TextField(blank=True)
    texts = models.JSONField(help_text="The task, the material and the draft, until its document has them.")
    cells = models.JSONField(default=list, help_text="Under the batch's other columns.")
    error = models.TextField(blank=True, help_text="Why it can't be run.")
    document = models.OneToOneField(Document, models.CASCADE, null=True, related_name="batch_row")
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="batch_row")
    waiting = models.BooleanField(help_text="For its turn.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="batch_row_numbers")]
