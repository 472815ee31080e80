from django.db import models
from django.urls import reverse
from django.utils import timezone

from revisions.engine import brief
from revisions.engine.ports import CHECKER
from revisions.models.accounts import User, Workspace
from revisions.models.base import Row
from revisions.models.rubrics import RubricEdition


class Document(Row):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="documents")
    title = models.CharField(max_length=200)
    edition = models.OneToOneField("Edition", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["workspace", "-updated_at", "id"], name="documents_by_recency")]

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @property
    def current(self) -> "Edition":
        assert self.edition, "A document is created together with its first edition"
        return self.edition


class Edition(Row):
    """Immutable: the task, the facts to write from and the rubric, as they stood together."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="editions")
    number = models.PositiveIntegerField()
    task = models.TextField()
    material = models.TextField(blank=True)
    rubric = models.ForeignKey(RubricEdition, models.RESTRICT, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="edition_numbers")]


class Version(Row):
    """The text never changes. `summary` and `set_aside` are settled once the version has been compared."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    text = models.TextField()
    by_person = models.BooleanField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    model = models.CharField(max_length=500, blank=True)
    run = models.ForeignKey("Run", models.SET_NULL, null=True, related_name="versions")
    summary = models.TextField()
    set_aside = models.BooleanField(default=False)
    preferences = models.JSONField(default=list, help_text="The wording of the preferences that its writer was given.")
    notes = models.JSONField(default=list, help_text="The numbers of the notes that it was written for.")
    edits = models.JSONField(default=list, help_text="What a run did to the parent to make it.")
    fact_changes = models.JSONField(default=list, help_text="What a hand edit did to the parent's facts.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="version_numbers")]

    @property
    def by_checker(self) -> bool:
        return self.model == CHECKER

    @property
    def value(self) -> brief.Version:
        return brief.Version(number=self.number, text=self.text, by_person=self.by_person, notes=tuple(self.notes))


class Note(Row):
    class Status(models.TextChoices):
        OPEN = "open"
        WITHDRAWN = "withdrawn"
        MET = "met"

    document = models.ForeignKey(Document, models.CASCADE, related_name="notes")
    number = models.PositiveIntegerField()
    text = models.TextField()
    rejected = models.PositiveIntegerField(null=True, help_text="The version whose rejection this is the reason for.")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="note_numbers")]

    @property
    def value(self) -> brief.Note:
        return brief.Note(number=self.number, text=self.text, rejected=self.rejected)
