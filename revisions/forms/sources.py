from django import forms

from revisions.forms.base import TextField


class SourceForm(forms.Form):
    url = forms.CharField(required=False, label="The address of a page or a PDF", widget=forms.URLInput)
    file = forms.FileField(required=False, label="Or a file: .pdf, .docx, .html, .md or .txt")
    text = TextField(required=False, rows=4, label="Or paste the text")
    title = forms.CharField(required=False, max_length=200, label="What to call it in citations (optional)")

    def clean(self) -> None:
        if not self.errors and sum(bool(self.cleaned_data[name]) for name in ("url", "file", "text")) != 1:
            raise forms.ValidationError("Give one of an address, a file and a text.")
