from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import QueryDict

from revisions.engine.base.refusals import Refusal


class TextField(forms.CharField):
    """A text area whose content is kept as typed, apart from the CRLF that browsers put in."""

    def __init__(self, *, rows: int = 3, placeholder: str = "", **kwargs: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows, "placeholder": placeholder}), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class NumbersField(forms.RegexField):
    """Whole numbers with spaces between them."""

    def __init__(self) -> None:
        super().__init__(r"^\d{1,9}( \d{1,9})*$", required=False)

    def clean(self, value: Any) -> list[int]:
        return [int(number) for number in super().clean(value).split()]


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a service's refusal on the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def first_error(form: forms.BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])


def number_in(asked: QueryDict, name: str) -> int | None:
    given = asked.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 10 else None
