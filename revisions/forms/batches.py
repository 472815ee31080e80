from typing import Any

from django import forms

from revisions.engine.revision.job import ROUNDS
from revisions.formats.table import ENDINGS
from revisions.forms.base import TextField
from revisions.forms.rubrics import RubricChoice
from revisions.models import Workspace
from revisions.queries.rubrics import saved_rubrics


class BatchForm(forms.Form):
    file = forms.FileField(
        label="Table",
        help_text="XLSX, CSV or TSV, with up to 1,000 rows under any of the columns Task, Draft, Facts and Title.",
        widget=forms.FileInput({"accept": ",".join(ENDINGS), "hx-preserve": True}),
    )
    rubric = RubricChoice(None, empty_label=None)
    task = TextField(
        required=False, rows=2, label="Task for the rows that have none", placeholder="Answer this customer's email."
    )
    facts = forms.CharField(
        required=False,
        max_length=2000,
        label="Other columns to write from",
        help_text="Their names, such as Customer, Message.",
    )
    rounds = forms.IntegerField(initial=ROUNDS, min_value=0, max_value=20, label="Rounds of revising, at most")

    def __init__(self, workspace: Workspace, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rubrics = saved_rubrics(workspace).filter(archived=False)
        self.fields["rubric"].queryset = self.rubrics  # type: ignore[attr-defined]
