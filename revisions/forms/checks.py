"""The form's fields for every kind of check, made from the checks' own. Kinds share a field that has one name."""

import json
from collections import defaultdict
from typing import Any

from django import forms

from revisions.engine.rubrics.checks import KINDS
from revisions.forms.base import TextField

Schema = dict[str, Any]

PROPERTIES: dict[str, dict[str, Schema]] = {
    kind: {name: one for name, one in check.model_json_schema()["properties"].items() if name != "kind"}
    for kind, check in KINDS.items()
}
KIND_CHOICES = sorted(
    ((kind, f"Code: {check.labels.get(kind, kind.replace('_', ' '))}") for kind, check in KINDS.items()),
    key=lambda choice: choice[1].casefold(),
)


class Lines(TextField):
    """A list, typed one item a line."""


def _field(name: str, schemas: list[Schema]) -> forms.Field:
    """Limits are left to the check, which words the complaint."""
    schema = next((one for one in schemas if one["title"] != name.title()), schemas[0])
    shape, given = schema.get("anyOf", [schema])[0], {"required": False, "label": schema["title"]}
    match shape["type"]:
        case "array" if choices := shape["items"].get("enum"):
            ticks = forms.CheckboxSelectMultiple
            return forms.MultipleChoiceField(choices=[(one, one) for one in choices], widget=ticks, **given)
        case "array":
            return Lines(placeholder="\n".join(schema.get("examples", [[]])[0]), **given)
        case "object":
            return forms.JSONField(widget=forms.Textarea({"rows": 4}), **given)
        case "boolean":
            return forms.BooleanField(**given)
        case "integer" | "number":
            return forms.FloatField(**given)
        case "string" if schema.get("format") == "regex":
            return forms.CharField(strip=False, **given)
    return TextField(rows=2, **given) if shape.get("maxLength", 0) > 200 else forms.CharField(**given)


def _fields() -> dict[str, forms.Field]:
    schemas = defaultdict(list)
    for properties in PROPERTIES.values():
        for name, schema in properties.items():
            schemas[name].append(schema)
    limits_last = sorted(schemas, key=lambda name: name in ("min", "max"))
    return {name: _field(name, schemas[name]) for name in limits_last}


FIELDS = _fields()
CheckFields: type[forms.Form] = type("CheckFields", (forms.Form,), dict(FIELDS))


def as_typed(name: str, value: Any) -> Any:
    """A check's value, as its field shows it. An item with parts has arrows between them."""
    if isinstance(FIELDS.get(name), Lines):
        return "\n".join(" -> ".join(item.values()) if isinstance(item, dict) else item for item in value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) and value else value


def as_given(name: str, value: Any) -> Any:
    return [line for line in value.splitlines() if line.strip()] if isinstance(FIELDS[name], Lines) else value
