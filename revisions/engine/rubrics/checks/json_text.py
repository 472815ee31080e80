"""The check that a text is JSON."""

import json
import subprocess
import sys
from typing import Any, Literal, NoReturn

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.validators import validator_for
from pydantic import Field, field_validator
from pydantic_core import to_jsonable_python

from revisions.engine.base.phrasing import listed
from revisions.engine.rubrics.checks.base import Check, Outcome
from revisions.engine.text.edits import Edit

SCHEMA_SECONDS = 5.0


class Json(Check):
    kind: Literal["json"]
    shaping = ("json",)
    json_schema: dict[str, Any] | None = Field(default=None, alias="schema", title="JSON schema (optional)")
    labels = {"json": "JSON"}

    @field_validator("json_schema")
    @classmethod
    def _is_a_schema(cls, schema: dict[str, Any] | None) -> dict[str, Any] | None:
        if schema:
            try:
                Draft202012Validator({"properties": {"$schema": {"type": "string"}}}).validate(schema)
                validator_for(schema, Draft202012Validator).check_schema(schema)
            except (SchemaError, ValidationError) as error:
                raise ValueError(f"This is not a JSON schema: {error.message[:200]}") from None
            except (OverflowError, RecursionError):
                raise ValueError("The schema is nested too deeply, or has a pattern that repeats too often") from None
        # PostgreSQL reorders keys and SQLite doesn't. Prompts quote the schema, and a run must replay on either.
        ordered: dict[str, Any] | None = json.loads(json.dumps(to_jsonable_python(schema), sort_keys=True))
        return ordered

    def describe(self) -> str:
        return "is valid JSON" + (f" that fits the schema {json.dumps(self.json_schema)}" if self.json_schema else "")

    def run(self, text: str, own: str | None) -> Outcome:
        fenced = regex.fullmatch(r"```\w*\s*\n(.*)\n```", text.strip(), regex.DOTALL)
        try:
            instance = json.loads(fenced[1] if fenced else text, parse_constant=self._refuse)
        except (ValueError, RecursionError) as error:
            return Outcome(detail=f"It is not valid JSON: {error}.", misses={"": 1000})
        if not self.json_schema:
            return Outcome(detail="It is valid JSON.")
        command = [sys.executable, "-P", "-m", "revisions.engine.rubrics.json_fit"]
        try:
            given = json.dumps([self.json_schema, instance]).encode()
            done = subprocess.run(command, input=given, capture_output=True, timeout=SCHEMA_SECONDS, check=True)
        except subprocess.SubprocessError:
            return Outcome(detail="The schema timed out or could not be applied. Write a simpler one.", undecided=True)
        faults = json.loads(done.stdout)
        if isinstance(faults, dict):
            return Outcome(detail=f"{faults['error']}.", undecided=True)
        if faults:
            return Outcome(detail=f"It doesn't fit the schema: {listed(faults, 5)}.", misses={"": len(faults)})
        return Outcome(detail="It is valid JSON and fits the schema.")

    def tidy(self, text: str) -> list[Edit]:
        """One fenced block of JSON, with talk around it."""
        blocks = list(regex.finditer(r"(?ms)^```(?:json)?[ \t]*\n.*?\n```", text))
        if len(blocks) != 1:
            return []
        return [Edit(start=0, end=blocks[0].start(), text=""), Edit(start=blocks[0].end(), end=len(text), text="")]

    @staticmethod
    def _refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON value")
