from django.db import models

from revisions.models.accounts import User, Workspace
from revisions.models.base import Row


class Preference(Row):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="preferences")
    text = models.TextField()
    enabled = models.BooleanField(default=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["created_at"]
