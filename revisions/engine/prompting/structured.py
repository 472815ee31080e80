"""A reply that has fields. One class gives both the schema that a model is held to and the reading of what it sent."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeAlias, TypeVar

import json_repair
import jsonschema
import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    OnErrorOmit,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import PydanticUseDefault

from revisions.engine.base.values import UNSTORABLE
from revisions.engine.ports import Reply

T = TypeVar("T")
Schema = dict[str, Any]

_OPENING = regex.compile(r"""\{\s*["'“]?\w[\w -]*["'”]?\s*:""")


def _text(value: object) -> str:
    """A model that is asked for "3" may well send 3."""
    return UNSTORABLE.sub("", str(value)) if type(value) in (str, int) else ""


def _share(value: object) -> float:
    """What isn't a number is no confidence at all."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        return 0
    return value if isinstance(value, float) and value <= 1 else value / 100


Text = Annotated[str, BeforeValidator(_text)]
Line = Annotated[Text, AfterValidator(lambda text: " ".join(text.split()))]
Lines = Annotated[list[Line], AfterValidator(lambda lines: [line for line in lines if line])]
Items = list[OnErrorOmit[T]]
# By the labels of criteria, which a call's schema names.
Labelled: TypeAlias = Annotated[
    dict[Annotated[str, AfterValidator(str.casefold)], OnErrorOmit[T]], WithJsonSchema({"type": "object"})
]
# From 0 to 1, and asked for as a percentage.
Share = Annotated[float, BeforeValidator(_share), WithJsonSchema({"type": "integer"})]
# A model has to give it. None means that it didn't.
Given: TypeAlias = T | SkipJsonSchema[None]
ANY_CASE = BeforeValidator(lambda value: _text(value).strip().casefold())


def asked(**schema: Any) -> Any:
    """What the schema asks for beyond a field's type. Few servers enforce it, so a reply isn't refused over it."""
    return Field(json_schema_extra=schema)


class Structured(BaseModel):
    """Every field has a default, which stands where a reply leaves it out or gives something else."""

    bare: ClassVar[str] = ""
    """The field that a lone value is taken for."""

    @model_validator(mode="before")
    @classmethod
    def _from_a_lone_value(cls, data: Any) -> Any:
        return {cls.bare: data} if cls.bare and not isinstance(data, dict) else data

    @classmethod
    def for_each(cls, labels: Iterable[str]) -> Schema:
        return object_schema(dict.fromkeys(labels, cls.json_schema()))

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_the_default(cls, value: Any, read: ValidatorFunctionWrapHandler) -> Any:
        try:
            return read(value)
        except ValidationError:
            raise PydanticUseDefault from None

    @classmethod
    def read(cls, reply: Reply | None) -> Self:
        return cls.model_validate(json_in(reply) if reply else {})

    @classmethod
    def json_schema(cls, **narrowed: Schema | None) -> Schema:
        """`narrowed` adds to a field's schema for one call, or with None leaves the field out."""
        fields = _fields_of(cls)
        kept = {name: more for name in fields if (more := narrowed.get(name, {})) is not None}
        return object_schema({name: fields[name] | more for name, more in kept.items()})


@cache
def _fields_of(kind: type[Structured]) -> dict[str, Schema]:
    whole = kind.model_json_schema()
    return dict(_plain(whole, whole.get("$defs", {}))["properties"])


def _plain(schema: Schema, defined: dict[str, Schema]) -> Schema:
    """Without the references, titles and defaults that many servers refuse."""
    if "$ref" in schema:
        return _plain(defined[schema["$ref"].rpartition("/")[2]], defined)
    if "properties" in schema:
        return object_schema({name: _plain(field, defined) for name, field in schema["properties"].items()})
    plain = {key: value for key, value in schema.items() if key not in ("title", "default")}
    return plain | {"items": _plain(plain["items"], defined)} if "items" in plain else plain


def object_schema(fields: dict[str, Schema]) -> Schema:
    """Every field required and no others, which OpenAI's strict mode demands."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_schema(item: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def json_in(reply: Reply) -> dict[str, Any]:
    """The JSON object in a reply, with lower-case keys; empty if there is none."""
    # Repair would complete a cut-off reply, and so invent the rest of a verdict.
    if reply.cut_off:
        return {}
    # Prose around it may hold brackets, or an example in braces, which repair would take for the answer.
    opening = None if reply.text.lstrip().startswith("{") else _OPENING.search(reply.text)
    try:
        found = json_repair.loads(reply.text[opening.start() if opening else 0 :])
    except (ValueError, RecursionError):
        return {}
    objects = [one for one in (found if isinstance(found, list) else [found]) if isinstance(one, dict)]
    fullest = max(objects, key=lambda one: len(str(one)), default={})
    return {str(key).casefold(): value for key, value in fullest.items()}


def keeps_to(reply: Reply, schema: Schema) -> bool:
    """With nothing to repair or to look past."""
    try:
        return jsonschema.Draft202012Validator(schema).is_valid(json.loads(reply.text))
    except (ValueError, RecursionError):
        return False
