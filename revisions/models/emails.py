from django.db import models
from django.utils import timezone

from revisions.models.accounts import Invitation, User, Workspace
from revisions.models.base import Row
from revisions.models.documents import Document


class Email(Row):
    """Written in the transaction of what it tells of, and sent later by a worker. Its words go when it has left."""

    class Kind(models.TextChoices):
        REQUEST = "request", "A colleague asks me for a review"
        REVIEW = "review", "A review that I asked for is done"
        MENTION = "mention", "A comment mentions or answers me"
        RUN = "run", "A long run or batch of mine ends, or a run needs my answer"
        INVITATION = "invitation"
        RESET = "reset"
        CONFIRMATION = "confirmation"

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    OPTIONAL = (Kind.REQUEST, Kind.REVIEW, Kind.MENTION, Kind.RUN)

    kind = models.CharField(max_length=20, choices=Kind)
    address = models.EmailField(db_index=True)
    sealed = models.TextField(help_text="Its subject and body, encrypted, since a link in it may open an account.")
    person = models.ForeignKey(User, models.CASCADE, null=True, related_name="emails")
    workspace = models.ForeignKey(Workspace, models.CASCADE, null=True, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    invitation = models.OneToOneField(Invitation, models.SET_NULL, null=True, related_name="email")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["created_at"]
        indexes = [models.Index(fields=["status", "due_at"], name="emails_to_send")]

    @property
    def in_words(self) -> str:
        if self.status == self.Status.SENT:
            return f"Emailed to {self.address}."
        if self.status == self.Status.FAILED:
            return f"The email to {self.address} couldn't be sent. {self.error}"
        return f"The email to {self.address} {f'will be tried again. {self.error}' if self.error else 'is on its way.'}"
