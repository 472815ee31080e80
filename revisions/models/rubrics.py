from functools import cached_property

from django.db import models

from revisions.engine.rubric import Rubric as RubricValue
from revisions.models.accounts import User, Workspace
from revisions.models.base import Row


class Rubric(Row):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="rubrics")
    listed = models.BooleanField(default=True, help_text="False for criteria that were typed for one document.")
    archived = models.BooleanField(default=False)
    edition = models.OneToOneField("RubricEdition", models.SET_NULL, null=True, related_name="+")

    @property
    def current(self) -> "RubricEdition":
        assert self.edition, "A rubric is created together with its first edition"
        return self.edition


class RubricEdition(Row):
    """Immutable."""

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="editions")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rubric", "number"], name="rubric_edition_numbers")]

    @cached_property
    def value(self) -> RubricValue:
        return RubricValue.model_validate(self.content)
