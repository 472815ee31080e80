from django import forms

from revisions.models import Membership


class InvitationForm(forms.Form):
    name = forms.CharField(max_length=100, label="Whom it is for")
    role = forms.ChoiceField(choices=Membership.Role.choices, initial=Membership.Role.EDITOR)
    days = forms.TypedChoiceField(
        choices=[(1, "1 day"), (7, "7 days"), (30, "30 days")], coerce=int, initial=7, label="Expires in"
    )


class NameForm(forms.Form):
    name = forms.CharField(label="Name")
