import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models

from revisions.models.base import Row


class User(AbstractUser):
    """`is_superuser` marks the installation's administrator. `email` is empty until they have proved it theirs."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    resets = models.PositiveIntegerField(default=0, help_text="Links made to reset the password. Only the last works.")
    muted = models.JSONField(default=list, help_text="The kinds of email that they don't want.")
    # Not stored: the name of the token that this request came with, for the activity log.
    through = ""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["email"], condition=~models.Q(email=""), name="one_address_each")
        ]


class Identity(Row):
    """Who a person is to the provider of single sign-on. It is here, and not in allauth's tables, to be backed up."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity"),
            models.UniqueConstraint(fields=["issuer", "user"], name="one_identity_an_account"),
        ]


class Workspace(Row):
    class Gated(models.TextChoices):
        ACCEPTING = "accepting", "accepted or published"
        PUBLISHING = "publishing", "published"

    name = models.CharField(max_length=200)
    monthly_tokens = models.PositiveBigIntegerField(null=True, blank=True)
    monthly_cost = models.DecimalField(max_digits=10, decimal_places=2, null=True, blank=True)
    approvals = models.PositiveSmallIntegerField(default=0, help_text="How many a version needs.")
    approvals_before = models.CharField(max_length=10, choices=Gated, default=Gated.ACCEPTING)


class Membership(Row):
    class Role(models.TextChoices):
        OWNER = "owner"
        EDITOR = "editor"
        REVIEWER = "reviewer"
        VIEWER = "viewer"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_membership_each")]

    EDITING = (Role.OWNER, Role.EDITOR)

    @property
    def can_edit(self) -> bool:
        return self.role in self.EDITING

    @property
    def can_review(self) -> bool:
        """To comment and to approve."""
        return self.role != self.Role.VIEWER

    @property
    def limits(self) -> str:
        """For someone who has been refused."""
        if self.can_review:
            return "A reviewer can comment and approve, but not change anything else."
        return "A viewer can read, but not change anything."

    @property
    def is_owner(self) -> bool:
        return self.role == self.Role.OWNER


class Token(Row):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100, default="Made with the command")
    used_on = models.DateField(null=True)


class Invitation(Row):
    """A link that lets one person join. It is deleted when it is used or withdrawn."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="invitations")
    name = models.CharField(max_length=100, help_text="Whom it is meant for.")
    address = models.EmailField(blank=True, help_text="Where it was emailed to.")
    role = models.CharField(max_length=10, choices=Membership.Role)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    author = models.ForeignKey(User, models.CASCADE, related_name="+")


class Receipt(Row):
    """What the API answered to a request with an Idempotency-Key."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="receipts")
    key = models.CharField(max_length=255)
    path = models.TextField(default="", help_text="So that it can be deleted with the document that it is about.")
    request = models.CharField(max_length=64, help_text="A hash.")
    status = models.PositiveIntegerField()
    answer = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["created_at"], name="receipts_by_age")]
        constraints = [models.UniqueConstraint(fields=["membership", "key"], name="one_receipt_a_key")]
