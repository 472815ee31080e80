"""Adds to the generated schema what every route has in common."""

from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from revisions.api import idempotency

_ERROR = {
    "type": "object",
    "properties": {"detail": {"type": "string"}, "code": {"type": "string"}},
    "required": ["detail", "code"],
}
_REFUSED = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
_BINARY = {"type": "string", "format": "binary"}
_KEY = {
    "name": idempotency.HEADER,
    "in": "header",
    "description": "For 24 hours, the same request with the same key gets the first answer and does nothing more.",
    "schema": {"type": "string", "pattern": idempotency.PATTERN},
}


def answers_with(*content_types: str) -> dict[str, Any]:
    """For a route that gives a file."""
    content = {
        kind: {"schema": {"type": "object"} if "json" in kind or "yaml" in kind else _BINARY} for kind in content_types
    }
    return {"responses": {200: {"description": "The file", "content": content}}}


class DescribedAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods by it, so it mustn't change when a function moves."""
        return str(operation.view_func.__name__)

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Error"] = _ERROR
        for path in schema["paths"].values():
            for method, operation in path.items():
                operation["responses"]["4XX"] = {"description": "Refused", "content": _REFUSED}
                operation["responses"][503] = {"description": "The database is unavailable", "content": _REFUSED}
                if method == "post":
                    operation["parameters"].append(_KEY)
        return schema
