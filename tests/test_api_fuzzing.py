"""Schemathesis against the OpenAPI schema: whatever is sent, the answer is no 500 and is as the schema says."""

import json

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from revisions.api import api as ninja
from revisions.models import Note

SCHEMA = json.loads(json.dumps(ninja.get_openapi_schema()))
OPERATIONS = [(method.upper(), path) for path, methods in SCHEMA["paths"].items() for method in methods]
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
AWKWARD = ["\0", "\ud800", "x" * 300, 10**30, -1, 1e308, float("nan"), None, [], {}, [[]], {"\0": "\0"}, ""]
RUBRIC = {
    "name": "All kinds",
    "description": "For fuzzing.",
    "criteria": [
        {"name": "Clear", "key": "clear", "description": "Plain.", "weight": 2, "must": True},
        {"name": "Length", "check": {"kind": "words", "min": 1, "max": 9}},
        {"name": "Terms", "check": {"kind": "includes", "terms": ["fine"]}},
        {"name": "Swaps", "check": {"kind": "terminology", "swaps": [{"avoid": "big", "use": "large"}]}},
        {"name": "Pattern", "check": {"kind": "matches", "pattern": "f"}},
        {"name": "Shape", "check": {"kind": "json", "schema": {"const": 1}}},
    ],
}
RUN = {
    "rounds": 1,
    "note": "Shorter.",
    "from_version": 1,
    "max_calls": 5,
    "depth": "edit",
    "min_confidence": 0.5,
    "selection": {"start": 0, "end": 2},
}


@pytest.fixture
def ids(api, model):
    """Real things, since random ids would only ever find the 404."""
    doc = api.document("clear", draft="Fine.", run={"note": "Shorter.", "rounds": 0})
    doc.edit("Finer.", 1)
    rubric = api.post("/rubrics", **RUBRIC)["id"]
    return {
        "batches": api.upload("/batches", "a.csv", b"Task\nWrite.", rubric_id=rubric, start=False)["id"],
        "documents": doc.id,
        "destinations": api.post("/destinations", name="Site", url="https://hooks.invalid/")["id"],
        "runs": doc.run["id"],
        "rubrics": rubric,
        "preferences": api.post("/preferences", text="Rhyme.")["id"],
        "note": str(Note.objects.get().pk),
    }


@pytest.mark.once
@pytest.mark.slow
def test_no_generated_request_breaks_the_api(api, ids):
    schema = schemathesis.openapi.from_dict(SCHEMA)
    schema.app = get_wsgi_application()
    for method, path in OPERATIONS:
        api.send("patch", f"/documents/{ids['documents']}", {"place": "inbox"})
        fuzz(schema[path][method], {"id": ids.get(path.split("/")[3]), "note": ids["note"], "number": 2}, api.headers)


def fuzz(operation, real, headers):
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of(modes), st.integers(0, 4))
    def check(case, keep):
        if keep < 4 and isinstance(case.path_parameters, dict):
            case.path_parameters.update({name: real[name] for name in real.keys() & case.path_parameters})
        case.validate_response(case.call(headers=headers), checks=CHECKS)

    check()


def spoilt(value):
    """Copies with one part replaced by something awkward. The schema is too loose to lead a fuzzer this deep."""
    if isinstance(value, dict):
        yield from ({**value, name: bad} for name in value for bad in spoilt(value[name]))
    elif isinstance(value, list):
        yield from ([bad] for item in value for bad in spoilt(item))
    yield from AWKWARD


@pytest.mark.slow
def test_no_awkward_value_in_a_valid_body_breaks_the_api(api, ids):
    document = f"/documents/{ids['documents']}"
    new = {"task": "Write.", "title": "T", "material": "M", "criteria": ["clear"]}
    for method, path, body in [
        ("POST", "/rubrics", RUBRIC),
        ("POST", "/documents", {**new, "draft": "D", "start": False}),
        ("PATCH", document, {"task": "Edit.", "title": "T", "rubric_id": ids["rubrics"]}),
        ("POST", f"{document}/versions", {"text": "New.", "parent": 1, "expected_state": None, "last_seen": 1}),
        ("POST", f"{document}/decisions", {"action": "accept", "version": 1, "reason": "R", "expected_state": None}),
        ("POST", f"{document}/picks", {"old": 1, "new": 2, "leave": [1]}),
        ("POST", f"{document}/locks", {"version": 1, "selection": {"quote": "Fine"}}),
        ("POST", f"{document}/dismissals", {"version": 1, "finding": "any"}),
        (
            "POST",
            f"{document}/overrulings",
            {"version": 2, "key": "clear", "verdict": "tie", "against": 1, "reason": "R"},
        ),
        ("PATCH", f"{document}/versions/1", {"name": "N"}),
        ("PATCH", f"/preferences/{ids['preferences']}", {"text": "T", "enabled": True}),
        ("POST", "/preferences", {"text": "T", "scope": "rubric", "rubric_id": ids["rubrics"]}),
        ("POST", "/rubrics", {"includes": [ids["rubrics"]]}),
        ("POST", "/rubrics/suggestions", {"source": "task", "text": "T", "purpose": "P"}),
        ("POST", "/rubrics/tryouts", {"rubric": {"criteria": [{"name": "C"}]}, "texts": ["T"]}),
        ("POST", "/examples", {"document_id": ids["documents"], "version": 1}),
        ("POST", f"{document}/labs", {"wordings": {"brevity": "B"}}),
        ("POST", f"{document}/runs", RUN),
        ("POST", f"{document}/sources", {"text": "T", "title": "T"}),
        ("POST", f"{document}/sources", {"url": "https://pages.invalid/"}),
        ("POST", "/destinations", {"name": "N", "url": "https://hooks.invalid/"}),
        ("POST", f"{document}/publications", {"version": 1, "destination": ids["destinations"]}),
        ("POST", f"/runs/{ids['runs']}/answer", {"answer": "A"}),
        ("POST", f"/runs/{ids['runs']}/approve", {"steps": [{"id": "s1", "title": "T", "words": 50}]}),
        ("PUT", "/budget", {"tokens": 9, "cost": 1}),
    ]:
        for bad in spoilt(body):
            answer = api.client.generic(
                method, f"/api/v1{path}", json.dumps(bad), "application/json", headers=api.headers
            )
            assert answer.status_code in (200, 201, 404, 409, 422), bad
            if path.endswith(("/runs", "/labs")) and answer.status_code == 201:
                api.post(f"/runs/{answer.json()['id']}/cancel")
    assert api.get("/rubrics?limit=1000")["items"]
    assert api.get("/documents?limit=1000")["items"]
