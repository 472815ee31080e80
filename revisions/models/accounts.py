import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models

from revisions.models.base import Row


class User(AbstractUser):
    """`is_superuser` marks the installation's administrator."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)


class Workspace(Row):
    name = models.CharField(max_length=200)


class Membership(Row):
    class Role(models.TextChoices):
        OWNER = "owner"
        EDITOR = "editor"
        VIEWER = "viewer"

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_membership_each")]

    @property
    def can_edit(self) -> bool:
        return self.role != self.Role.VIEWER


class Token(Row):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
