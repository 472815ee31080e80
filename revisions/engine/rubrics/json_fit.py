"""Validates JSON against a schema, as a program of its own.

A schema's patterns and references can take for ever, and jsonschema has no time limit; a process can be stopped.
Reads [schema, instance] on standard input and prints the list of faults, or {"error": why it can't be used}.
"""

import json
import sys
from itertools import islice

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable


def main() -> None:
    schema, instance = json.load(sys.stdin)
    # An empty registry can't retrieve anything, so no remote $ref is followed.
    validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    try:
        faults = islice(validator.iter_errors(instance), 50)
        print(json.dumps([f"{fault.json_path}: {fault.message[:160]}" for fault in faults]))
    except Unresolvable as error:
        print(json.dumps({"error": f"The schema refers to {error.ref}, which is outside it and is not followed"}))
    except RecursionError:
        print(json.dumps({"error": "The schema refers to itself without end"}))


if __name__ == "__main__":
    main()
