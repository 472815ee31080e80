from django import forms

from revisions.forms.base import TextField


class RubricForm(forms.Form):
    name = forms.CharField(max_length=200)
    description = TextField(required=False, rows=2, max_length=4000, label="What it is for (optional)")
    edition = forms.IntegerField(required=False, widget=forms.HiddenInput)
