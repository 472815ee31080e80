from typing import Any

from django import forms
from django.db.models import Q

from revisions.forms.base import TextField
from revisions.models import Rubric, Version, Workspace
from revisions.queries.rubrics import saved_rubrics
from revisions.queries.samples import versions_to_try


class RubricChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Rubric) -> str:
        return obj.current.value.name


class RubricChoices(RubricChoice, forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple


class VersionChoices(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: Version) -> str:
        return f"v{obj.number} of {obj.document.title}"


class RubricForm(forms.Form):
    name = forms.CharField(max_length=200)
    description = TextField(required=False, rows=2, max_length=4000, label="What it is for (optional)")
    includes = RubricChoices(None, required=False, label="Their criteria count here too, and follow their changes")
    edition = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, workspace: Workspace, rubric: Rubric | None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        had, others = [one.id for one in rubric.current.inclusions] if rubric else [], saved_rubrics(workspace)
        self.others = others.filter(Q(archived=False) | Q(pk__in=had)).exclude(pk__in=[rubric.pk] if rubric else [])
        self.fields["includes"].queryset = self.others  # type: ignore[attr-defined]


class TryoutForm(forms.Form):
    sample = TextField(required=False, rows=6, label="A text", placeholder="Paste a text. Checks answer as you type.")
    versions = VersionChoices(None, required=False, label="Versions")
    includes = RubricChoices(None, required=False)
    trial = forms.UUIDField(required=False)

    def __init__(self, workspace: Workspace, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # One that was on offer when the page was opened may since have dropped off the list.
        versions = (
            Version.objects.filter(document__workspace=workspace) if self.is_bound else versions_to_try(workspace)
        )
        self.fields["versions"].queryset = versions  # type: ignore[attr-defined]
        self.fields["includes"].queryset = saved_rubrics(workspace)  # type: ignore[attr-defined]
