"""What programs rely on, and what would break one that was written against an earlier release."""

import json
from decimal import Decimal

import click

from revisions.api import api
from workbench.command import main

_LEAST = "minimum", "exclusiveMinimum", "minLength", "minItems"
_MOST = "maximum", "exclusiveMaximum", "maxLength", "maxItems"
_WIDER = "integer", "number"


def openapi():
    return json.loads(json.dumps(api.get_openapi_schema()))


def commands():
    def described(param):
        info = param.to_info_dict()
        default = info["default"] if isinstance(info["default"], str | int | float) else None
        kept = {name: info.get(name) for name in ("opts", "secondary_opts", "required", "multiple", "is_flag")}
        return {**kept, "type": info["type"]["param_type"], "default": default}

    def name_of(number, param):
        return f"argument {number}" if isinstance(param, click.Argument) else param.opts[0]

    return {
        name: {name_of(number, param): described(param) for number, param in enumerate(command.params, 1)}
        for name, command in main.commands.items()
    }


def missing_from(new, old, where=""):
    """The places where `new` doesn't have what `old` has. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from missing_from(new[name], value, f"{where}/{name}") if name in new else [f"{where}/{name}"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(new, old, strict=True)):
            yield from missing_from(*pair, f"{where}/{number}")
    elif isinstance(old, float) and isinstance(new, int):  # PostgreSQL writes 1e23 out in full.
        yield from [where] * (Decimal(repr(old)) != new)
    elif new != old:
        yield where


def breaks_in_commands(old, new):
    yield from missing_from(new, old)
    for name in old.keys() & new.keys():
        yield from (f"/{name}/{p} is required" for p in new[name].keys() - old[name].keys() if new[name][p]["required"])


def breaks_in_api(old, new):
    old, new = _resolved(old["paths"], old), _resolved(new["paths"], new)
    for path, methods in old.items():
        for method, was in methods.items():
            if not (now := new.get(path, {}).get(method)):
                yield f"{method} {path} is gone"
                continue
            if now["operationId"] != was["operationId"]:
                yield f"{method} {path} has another operationId"
            yield from _misfits(_request(was), _request(now), f"{method} {path}", is_answer=False)
            yield from _misfits(_answers(now), _answers(was), f"{method} {path} answer", is_answer=True)


def _resolved(part, whole):
    if isinstance(part, dict) and "$ref" in part:
        return _resolved(whole["components"]["schemas"][part["$ref"].rpartition("/")[2]], whole)
    if isinstance(part, dict):
        return {name: _resolved(value, whole) for name, value in part.items()}
    return [_resolved(item, whole) for item in part] if isinstance(part, list) else part


def _request(operation):
    """Its parameters and its bodies, as one object's fields."""
    fields = {f"{p['in']} {p['name']}": p["schema"] for p in operation["parameters"]}
    body = operation.get("requestBody", {})
    required = [f"{p['in']} {p['name']}" for p in operation["parameters"] if p.get("required")]
    fields["body"] = {"properties": {kind: one["schema"] for kind, one in body.get("content", {}).items()}}
    return {"properties": fields, "required": required + ["body"] * body.get("required", False)}


def _answers(operation):
    fields = {
        f"{status} {kind}": one["schema"]
        for status, answer in operation["responses"].items()
        for kind, one in answer.get("content", {"empty": {"schema": {}}}).items()
    }
    return {"properties": fields}


def _options(schema):
    parts = schema.get("anyOf") or schema.get("oneOf")
    return [option for part in parts for option in _options(part)] if parts else [schema]


def _misfits(sent, taken, where, *, is_answer):
    """Where something that fits `sent` may not fit `taken`. An answer may gain fields, codes and kinds of check."""
    for given in _options(sent):
        takers = _options(taken)
        if is_answer and _kinds(given) and len(takers) > 1:
            takers = [taker for taker in takers if _kinds(taker) & _kinds(given)] or [given]
        yield from min((list(_misfits_of_one(given, t, where, is_answer=is_answer)) for t in takers), key=len)


def _kinds(schema):
    return set(_values(schema.get("properties", {}).get("kind", {})))


def _values(schema):
    return schema.get("enum") or ([schema["const"]] if "const" in schema else [])


def _misfits_of_one(sent, taken, where, *, is_answer):
    if "type" in taken and sent.get("type") != taken["type"] and (sent.get("type"), taken["type"]) != _WIDER:
        yield f"{where} has another type"
        return
    has, wants = sent.get("properties", {}), taken.get("properties", {})
    yield from (f"{where}/{name} is gone" for name in (wants.keys() - has if is_answer else has.keys() - wants))
    yield from (f"{where}/{name} may be missing" for name in {*taken.get("required", ())} - {*sent.get("required", ())})
    for name in has.keys() & wants:
        yield from _misfits(has[name], wants[name], f"{where}/{name}", is_answer=is_answer)
    if "items" in sent and "items" in taken:
        yield from _misfits(sent["items"], taken["items"], f"{where}[]", is_answer=is_answer)
    if not is_answer and _is_stricter(taken, sent):
        yield f"{where} takes less, or has another default"


def _is_stricter(new, old):
    return (
        (_values(new) and not (_values(old) and set(_values(old)) <= set(_values(new))))
        or any(new[name] > old.get(name, float("-inf")) for name in _LEAST if name in new)
        or any(new[name] < old.get(name, float("inf")) for name in _MOST if name in new)
        or new.get("pattern") not in (None, old.get("pattern"))
        or ("default" in old and new.get("default") != old["default"])
    )
