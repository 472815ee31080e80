from django import forms
from django.core import signing
from pydantic import TypeAdapter

from revisions.engine.refusals import Invalid
from revisions.formats.imported import Imported, uploaded
from revisions.formats.text_file import read_file

_IMPORTED, _SALT = TypeAdapter(Imported), "a returned file"


class FileForm(forms.Form):
    file = forms.FileField()


class ReturnForm(forms.Form):
    """A browser can't be given a file back, so after a question it sends what was `read` of it."""

    file = forms.FileField(required=False)
    read = forms.CharField(required=False)
    parent = forms.IntegerField(required=False)

    @staticmethod
    def sealed(file: Imported) -> str:
        return signing.dumps(_IMPORTED.dump_python(file, mode="json"), salt=_SALT, compress=True)

    def imported(self) -> Imported:
        if file := self.cleaned_data["file"]:
            return read_file(*uploaded(file))
        try:
            return _IMPORTED.validate_python(signing.loads(self.cleaned_data["read"], salt=_SALT))
        except signing.BadSignature:
            raise Invalid("Choose a file.") from None
