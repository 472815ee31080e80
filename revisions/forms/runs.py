from typing import Any

from django import forms
from pydantic import ValidationError

from revisions.engine.refusals import problems
from revisions.forms.base import TextField
from revisions.services.runs import RunOptions

_DEFAULTS = RunOptions()


class RunForm(forms.Form):
    note = TextField(required=False, label="A note for the writer (optional)", placeholder="Open with the result.")
    from_version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    expected_state = forms.IntegerField(required=False)
    rounds = forms.IntegerField(required=False, initial=_DEFAULTS.rounds, label="Rounds")
    max_calls = forms.IntegerField(required=False, initial=_DEFAULTS.max_calls, label="Calls")
    max_tokens = forms.IntegerField(required=False, initial=_DEFAULTS.max_tokens, label="Tokens")
    max_seconds = forms.IntegerField(required=False, initial=_DEFAULTS.max_seconds, label="Seconds")
    auto_accept = forms.BooleanField(
        required=False, label="Accept by itself when that is recommended and every check passes"
    )

    options: RunOptions

    def clean(self) -> None:
        given: dict[str, Any] = {name: value for name, value in self.cleaned_data.items() if value is not None}
        given.pop("expected_state", None)
        try:
            self.options = RunOptions(attended=True, **given)
        except ValidationError as error:
            for location, message in problems(error):
                self.add_error(str(location[0]), f"{message}.")
