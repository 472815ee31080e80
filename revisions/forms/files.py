from base64 import b64decode
from typing import get_args

from django import forms
from django.core import signing
from django.http import QueryDict
from pydantic import TypeAdapter

from revisions.engine.base.refusals import Invalid
from revisions.formats.imported import Imported, uploaded
from revisions.formats.rubric_columns import Answers, Meaning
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


class RubricFileForm(forms.Form):
    """Likewise, the answers about a table's columns come with the table."""

    file = forms.FileField(required=False)
    name = forms.CharField(required=False)
    content = forms.RegexField(r"^[A-Za-z0-9+/]*+={0,2}$", required=False)

    def given(self) -> tuple[str, bytes]:
        if file := self.cleaned_data["file"]:
            return uploaded(file)
        if not (content := self.cleaned_data["content"]) or len(content) % 4:
            raise Invalid("Choose a file.")
        return self.cleaned_data["name"], b64decode(content)

    def answers(self) -> Answers:
        data = self.data if isinstance(self.data, QueryDict) else QueryDict()
        given = zip(data.getlist("column"), data.getlist("meaning"), strict=False)
        return {column.replace("\r\n", "\n"): m for column, said in given for m in get_args(Meaning) if m == said}
