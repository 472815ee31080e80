from django import forms


class FileForm(forms.Form):
    file = forms.FileField()


class ReturnForm(FileForm):
    parent = forms.IntegerField(required=False)
