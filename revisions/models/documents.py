from django.db import models
from django.urls import reverse
from django.utils import timezone

from revisions.engine.briefs import brief
from revisions.engine.language.detection import ENGLISH
from revisions.engine.ports import CHECKER
from revisions.models.accounts import User, Workspace
from revisions.models.base import Row
from revisions.models.rubrics import RubricEdition


class Signed(Row):
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    signed = models.CharField(max_length=150, blank=True, help_text="The author's name, where a file gave it.")

    class Meta:
        abstract = True

    @property
    def who(self) -> str:
        return self.signed or (self.author.username if self.author else "")


class Document(Row):
    class Place(models.TextChoices):
        INBOX = "inbox"
        ARCHIVE = "archive"
        BIN = "bin"

    class Origin(models.TextChoices):
        RECORD = "record"
        EXAMPLE = "example"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="documents")
    title = models.CharField(max_length=200)
    edition = models.OneToOneField("Edition", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    updated_at = models.DateTimeField(default=timezone.now)
    place = models.CharField(max_length=10, choices=Place, default=Place.INBOX)
    origin = models.CharField(max_length=10, choices=Origin, blank=True, help_text="Where its history came from.")
    detected_language = models.CharField(max_length=20, default=ENGLISH, help_text="Of its draft, or else its task.")
    next_run = models.JSONField(default=dict, help_text="The options that were chosen for a run yet to be started.")

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "place", "-updated_at", "id"], name="documents_by_recency"),
            models.Index(fields=["workspace", "-updated_at", "id"], name="documents_in_any_place"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @property
    def language(self) -> str:
        return self.current.language or self.detected_language

    @property
    def current(self) -> "Edition":
        assert self.edition, "A document is created together with its first edition"
        return self.edition


class Edition(Signed):
    """Immutable: the task, the facts to write from, the language and the rubric, as they stood together."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="editions")
    number = models.PositiveIntegerField()
    task = models.TextField()
    material = models.TextField(blank=True)
    language = models.CharField(max_length=20, blank=True, help_text="Its code. Empty means that it is detected.")
    rubric = models.ForeignKey(RubricEdition, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="edition_numbers")]


class Version(Signed):
    """The text never changes. `summary` and `set_aside` are settled once the version has been compared."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    text = models.TextField()
    original = models.ForeignKey(
        "Original", models.RESTRICT, null=True, related_name="+", help_text="Also for the versions made from it."
    )
    by_person = models.BooleanField()
    model = models.CharField(max_length=500, blank=True)
    sender = models.CharField(max_length=60, blank=True, help_text="The assistant in another tool that sent it.")
    run = models.ForeignKey("Run", models.SET_NULL, null=True, related_name="versions")
    summary = models.TextField()
    name = models.CharField(max_length=100, blank=True)
    picked = models.BooleanField(default=False, help_text="It is its parent, less the changes that a person left.")
    unsourced = models.BooleanField(default=False, help_text="It has a figure, date or link of no input.")
    set_aside = models.BooleanField(default=False)
    preferences = models.JSONField(default=list, help_text="The wording of the preferences that its writer was given.")
    notes = models.JSONField(default=list, help_text="The numbers of the notes that it was written for.")
    edits = models.JSONField(default=list, help_text="What a run did to the parent to make it.")
    fact_changes = models.JSONField(default=list, help_text="What a hand edit did to the parent's facts.")
    clashes = models.JSONField(default=list, help_text="Sentences that a colleague had changed in another way.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="version_numbers")]

    @property
    def by_checker(self) -> bool:
        return self.model == CHECKER

    @property
    def value(self) -> brief.Version:
        return brief.Version(
            number=self.number,
            text=self.text,
            by_person=self.by_person,
            read=self.by_person and not self.sender,
            notes=tuple(self.notes),
        )


class Note(Signed):
    class Status(models.TextChoices):
        OPEN = "open"
        WITHDRAWN = "withdrawn"
        MET = "met"

    document = models.ForeignKey(Document, models.CASCADE, related_name="notes")
    number = models.PositiveIntegerField()
    text = models.TextField()
    quote = models.TextField(blank=True, help_text="The passage that it is about.")
    rejected = models.PositiveIntegerField(null=True, help_text="The version whose rejection this is the reason for.")
    proofreading = models.BooleanField(default=False, help_text="The workbench added it, for one proofreading run.")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="note_numbers")]

    @property
    def value(self) -> brief.Note:
        return brief.Note.model_validate(self, from_attributes=True)


class Lock(Signed):
    """Wording that no run may change, wherever it stands."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="locks")
    text = models.TextField()

    class Meta:
        ordering = ["created_at"]
