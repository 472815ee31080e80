"""The process that posts one webhook."""

from typing import Any

from revisions.net.child import http, serve


def post(request: dict[str, Any]) -> dict[str, Any]:
    with (
        http() as client,
        client.stream("POST", request["post"], content=request["body"], headers=request["headers"]) as answer,
    ):
        return {"status": answer.status_code}


if __name__ == "__main__":
    serve(post)
