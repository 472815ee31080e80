from django import forms


class DestinationForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="The model at the gate is told this, so say who reads it.")
    url = forms.CharField(label="Webhook address", widget=forms.URLInput({"data-secret": True}))
