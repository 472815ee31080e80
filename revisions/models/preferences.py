from django.db import models

from revisions.engine.preferences import taste
from revisions.models.accounts import User, Workspace
from revisions.models.base import Row
from revisions.models.documents import Document, Version
from revisions.models.rubrics import Rubric


class Preference(Row):
    """It is the whole workspace's, unless it names a person, a rubric or a document."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="preferences")
    person = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    rubric = models.ForeignKey(Rubric, models.CASCADE, null=True, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    enabled = models.BooleanField(default=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(person=None, rubric=None)
                | models.Q(person=None, document=None)
                | models.Q(rubric=None, document=None),
                name="one_scope_at_most",
            )
        ]

    @property
    def scope(self) -> taste.Scope:
        narrow: taste.Scope = "document" if self.document_id else "rubric"
        return "person" if self.person_id else narrow if self.document_id or self.rubric_id else "workspace"

    @property
    def value(self) -> taste.Preference:
        return taste.Preference(id=str(self.pk), text=self.text, scope=self.scope)


class Use(Row):
    """A preference was given to the writer of a version."""

    # No constraint, so that deleting a preference at the moment that a run stores a version can't fail the run.
    preference = models.ForeignKey(Preference, models.CASCADE, related_name="uses", db_constraint=False)
    version = models.ForeignKey(Version, models.CASCADE, related_name="uses")
    text = models.TextField(help_text="As it was worded then.")
    breached = models.BooleanField(null=True, help_text="Null until code or the critic can tell.")

    class Meta:
        ordering = ["created_at"]


class Example(Row):
    """An accepted version whose manner later drafts are to follow."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="examples")
    version = models.OneToOneField(Version, models.CASCADE, related_name="example")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-created_at"]


class Proposal(Row):
    """A preference that someone's edits suggest. One that is declined stays, so that it isn't proposed again."""

    class Status(models.TextChoices):
        OPEN = "open"
        APPROVED = "approved"
        DECLINED = "declined"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="proposals")
    person = models.ForeignKey(User, models.CASCADE, related_name="+")
    text = models.TextField()
    model = models.CharField(max_length=500, blank=True, help_text="Empty if code worded it.")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)

    class Meta:
        ordering = ["created_at"]


class Clue(Row):
    """Something that a person did to a text, which may show their taste."""

    class Kind(models.TextChoices):
        EDIT = "edit", "You edited"
        LEFT = "left", "You left a change"
        REASON = "reason", "You rejected"

    person = models.ForeignKey(User, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="clues")
    version = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    old = models.TextField(blank=True, help_text="What they didn't want.")
    new = models.TextField(blank=True, help_text="What they did want, or their reason.")
    habit = models.CharField(max_length=300, blank=True, help_text="The preference that it shows, if it recurs.")
    read = models.BooleanField(default=False, help_text="A model has looked at it.")
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="clues")

    class Meta:
        ordering = ["created_at"]
        indexes = [models.Index(fields=["person", "habit"], name="clues_by_habit")]
