from functools import cached_property

from django.db import models

from revisions.engine.rubrics.rubric import Criterion
from revisions.engine.rubrics.rubric import Rubric as RubricValue
from revisions.engine.rubrics.rubric_changes import Included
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
    content = models.JSONField(help_text="Whole, with the criteria that it took from other rubrics.")
    included = models.JSONField(default=list, help_text="Those rubrics, and which criteria are theirs.")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rubric", "number"], name="rubric_edition_numbers")]

    @cached_property
    def value(self) -> RubricValue:
        return RubricValue.model_validate(self.content)

    @cached_property
    def inclusions(self) -> list[Included]:
        return [Included.model_validate(one) for one in self.included]

    @property
    def own_criteria(self) -> list[Criterion]:
        theirs = {key for one in self.inclusions for key in one.keys}
        return [criterion for criterion in self.value.criteria if criterion.key not in theirs]
