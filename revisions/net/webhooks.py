"""The process that posts one webhook."""

from typing import Any

from revisions.net.child import http, serve
from revisions.net.client import POST_SECONDS


def post(request: dict[str, Any]) -> dict[str, Any]:
    with (
        http(POST_SECONDS) as client,
        client.stream("POST", request["post"], content=request["body"], headers=request["headers"]) as answer,
    ):
        return {"status": answer.status_code, "retry_after": answer.headers.get("retry-after", "")[:100]}


if __name__ == "__main__":
    serve(post, POST_SECONDS)
