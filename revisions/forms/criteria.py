"""The criteria editor: rows that exist, and typed lines that become rows. Documents and rubrics share it."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from pydantic import ValidationError

from revisions.engine.base.phrasing import quoted
from revisions.engine.base.refusals import Invalid, Refusal, problems
from revisions.engine.language.limits import figure_in
from revisions.engine.rubrics.contradictions import contradictions
from revisions.engine.rubrics.criteria_lines import (
    is_about_a_part,
    is_vague,
    looks_checkable,
    named_truly,
    read_line,
    split_lines,
)
from revisions.engine.rubrics.rubric import MOST_LEVELS, Criterion, Rubric, build_rubric
from revisions.forms.base import TextField, first_error
from revisions.forms.checks import FIELDS, KIND_CHOICES, PROPERTIES, CheckFields, as_given, as_typed


class CriterionForm(CheckFields):  # type: ignore[misc, valid-type]
    use_required_attribute = False

    key = forms.CharField(required=False, widget=forms.HiddenInput)
    line = forms.CharField(required=False, widget=forms.HiddenInput)
    about_a_part = forms.BooleanField(required=False, widget=forms.HiddenInput)
    remove = forms.BooleanField(required=False, label="Remove this criterion")
    name = forms.CharField()
    description = TextField(required=False, rows=2)
    must = forms.BooleanField(required=False, label="Must-have")
    weight = forms.FloatField(initial=1, required=False)
    kind = forms.ChoiceField(required=False, label="Decided by", choices=[("", "A model's judgement"), *KIND_CHOICES])

    criterion: Criterion | None = None

    @classmethod
    def showing(cls, criterion: Criterion, line: str = "", *, about_a_part: bool = False) -> "CriterionForm":
        prefix, values = f"c{secrets.token_hex(4)}", criterion.model_dump(mode="json")
        values |= {name: as_typed(name, value) for name, value in (values.pop("check") or {}).items()}
        values |= {"line": line, "about_a_part": about_a_part, "weight": f"{criterion.weight:.10g}"}
        for number, level in enumerate(values.pop("levels")):
            values |= {f"level{number}": level["name"], f"level{number}_is": level["description"]}
        return cls(
            {
                f"{prefix}-{name}": value
                for name, value in values.items()
                if value or (value == 0 and value is not False)
            },
            prefix=prefix,
        )

    @property
    def levels(self) -> list[dict[str, str]]:
        """Those that have something in them. They are fields by number, since a row may have up to ten."""
        typed = (
            [self.data.get(f"{self.prefix}-level{n}{part}", "") for part in ("", "_is")] for n in range(MOST_LEVELS)
        )
        return [
            {"name": name, "description": text.replace("\r\n", "\n")} for name, text in typed if f"{name}{text}".strip()
        ]

    @property
    def level_fields(self) -> list[dict[str, str]]:
        """With a blank one at the end, while there is room."""
        return [*self.levels, {"name": "", "description": ""}][:MOST_LEVELS]

    def check_fields(self) -> Iterator[tuple[forms.BoundField, list[str]]]:
        """Each field that some check has, with the kinds that have it."""
        for name in FIELDS:
            yield self[name], [kind for kind, fields in PROPERTIES.items() if name in fields]

    def clean(self) -> None:
        if self.errors:
            return
        data = {name: value for name, value in self.cleaned_data.items() if value is not False}
        data = {name: value for name, value in data.items() if value not in (None, "", [])}
        fields: dict[str, Any] = {name: data[name] for name in Criterion.model_fields if name in data}
        fields["levels"] = self.levels
        if "kind" in data:
            fields["check"] = {name: as_given(name, data[name]) for name in PROPERTIES[data["kind"]] if name in data}
            fields["check"]["kind"] = data["kind"]
        try:
            self.criterion = named_truly(Criterion.model_validate(fields))
        except ValidationError as error:
            location, message = problems(error)[0]
            field = next((str(part) for part in reversed(location) if part in self.fields), None)
            if location[0] == "levels":
                field, message = None, f"Level {int(location[1]) + 1} needs a name, and at most 4,000 characters"
            self.add_error(field, f"{message}.")

    @property
    def looks_checkable(self) -> bool:
        return self.criterion is not None and not self.criterion.check and looks_checkable(self.criterion.name)

    @property
    def other_readings(self) -> list[tuple[str, str]]:
        """What else a typed line may have meant: a label, and as JSON the values that one click gives the fields."""
        if not (self["line"].value() and self.is_valid() and self.criterion):
            return []
        check, readings = self.criterion.check, dict[str, dict[str, object]]()
        if figure := figure_in(self.cleaned_data["name"]):
            for wording in (f"{how} {figure[0]:,} {figure[1]}" for how in ("At most", "About", "At least")):
                (other,) = read_line(wording)
                if other.check and other.check != check:
                    limits = {name: getattr(other.check, name) or "" for name in ("min", "max")}
                    readings[wording] = {"kind": other.check.kind, "must": True, **limits}
        if check:
            readings["Let a model judge it"] = {"kind": ""}
        return [(label, json.dumps(values)) for label, values in readings.items()]

    @property
    def looks_vague(self) -> bool:
        return self.criterion is not None and is_vague(self.criterion)

    def own_settings(self) -> dict[str, object]:
        """What the person set here, beyond what the typed line says."""
        if not (self.is_valid() and self.criterion):
            return {}
        typed = read_line(self.cleaned_data["line"], about_a_part=self.cleaned_data["about_a_part"])[0]
        chosen = {name: getattr(self.criterion, name) for name in ("must", "weight", "description", "levels")}
        return {name: value for name, value in chosen.items() if value != getattr(typed, name)}

    @property
    def removed(self) -> bool:
        return bool(self["remove"].value())

    @property
    def problem(self) -> str:
        return "" if self.is_valid() or self.removed else first_error(self)


class CriteriaEditor:
    def __init__(self, data: QueryDict | None, existing: Sequence[Criterion] = ()) -> None:
        self.lines = str(data.get("lines", "")) if data else ""
        self.posted = data.getlist("row") if data else []
        posted = [CriterionForm(data, prefix=prefix) for prefix in self.posted]
        self.kept = (
            [row for row in posted if not row["line"].value()] if data else list(map(CriterionForm.showing, existing))
        )
        self.typed: list[CriterionForm] = []
        self._unreadable: list[str] = []
        self._refused = False
        with self._noting_refusals():
            lines = split_lines(self.lines)
            gone = [row for row in posted if row["line"].value() and row["line"].value() not in lines]
            others = [*lines, *(row["name"].value() or "" for row in self.kept)]
            for line in lines:
                of_a_part = is_about_a_part(line, others)
                # A row keeps any changes made to it while its line stands, and its settings when that is reworded.
                if rows := [
                    row
                    for row in posted
                    if (row["line"].value(), bool(row["about_a_part"].value())) == (line, of_a_part)
                ]:
                    self.typed += rows
                    continue
                settings = gone.pop().own_settings() if len(gone) == 1 else {}
                with self._noting_refusals():
                    read = (c.model_copy(update=settings) for c in read_line(line, about_a_part=of_a_part))
                    self.typed += [CriterionForm.showing(c, line, about_a_part=of_a_part) for c in read]

    @contextmanager
    def _noting_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._unreadable.append(f"{refusal}".rstrip(".") + ".")

    @property
    def rows(self) -> list[CriterionForm]:
        return [*self.kept, *self.typed]

    @cached_property
    def criteria(self) -> list[Criterion]:
        return [row.criterion for row in self.rows if row.is_valid() and not row.removed and row.criterion]

    @property
    def warnings(self) -> list[str]:
        return [] if self._refused else [*self._unreadable, *contradictions(self.criteria)[:5]]

    def rubric(self, included: Sequence[Criterion] = (), **about: str) -> Rubric:
        """A rubric that has `included` criteria needs none of its own."""
        faults = [f"{quoted(row['name'].value() or 'A criterion')}: {row.problem}" for row in self.rows if row.problem]
        if faults := [*self._unreadable, *faults]:
            self._refused = True  # The form shows this fault at its top, so it isn't repeated here.
            raise Invalid(faults[0])
        if not self.criteria and not included:
            raise Invalid("Give at least one criterion, such as “clear to a newcomer” or “under 120 words”.")
        return build_rubric({**about, "criteria": self.criteria or included})
