from typing import get_args

from django import forms

from revisions.engine.manager import Action
from revisions.forms.base import TextField


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[(action, action) for action in get_args(Action)])
    version = forms.IntegerField()
    expected_state = forms.IntegerField()
    reason = TextField(required=False)
    keep = forms.BooleanField(required=False)


class HandEditForm(forms.Form):
    text = TextField()
    parent = forms.IntegerField(required=False)
    expected_state = forms.IntegerField(required=False)
