"""Requests that the workbench turns down. Pages, API and command all show the message as it is."""

from pydantic import ValidationError


class Refusal(Exception):
    status = 422
    code = "invalid"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


class Invalid(Refusal):
    pass


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "state_moved"


def problems(error: ValidationError) -> list[tuple[tuple[int | str, ...], str]]:
    """Each of pydantic's complaints as a location and a plain message."""
    plainer = {
        "extra_forbidden": "There is no such field",
        "missing": "This is required",
        "model_type": "This should be a set of named fields",
        "tuple_type": "This should be a list",
        "union_tag_not_found": "A check needs a kind",
    }
    found = []
    for item in error.errors():
        context = item.get("ctx", {})
        message = plainer.get(item["type"], item["msg"].removeprefix("Value error, "))
        if item["type"] == "union_tag_invalid":
            message = f"There is no kind of check called '{context['tag']}'. The kinds are {context['expected_tags']}"
        found.append((item["loc"], message))
    return found
