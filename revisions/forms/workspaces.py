from typing import Any

from django import forms
from django.conf import settings

from revisions.models import Membership


class InvitationForm(forms.Form):
    name = forms.CharField(max_length=100, label="Whom it is for")
    address = forms.EmailField(required=False, label="Their email, to send it to")
    role = forms.ChoiceField(choices=Membership.Role.choices, initial=Membership.Role.EDITOR)
    days = forms.TypedChoiceField(
        choices=[(1, "1 day"), (7, "7 days"), (30, "30 days")], coerce=int, initial=7, label="Expires in"
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if not settings.SENDS_EMAIL:
            del self.fields["address"]


class NameForm(forms.Form):
    name = forms.CharField(label="Name")


class BudgetForm(forms.Form):
    tokens = forms.IntegerField(required=False, min_value=0, max_value=10**15, label="Tokens a month")
    cost = forms.DecimalField(required=False, min_value=0, max_digits=9, decimal_places=2, label="US dollars a month")
