"""The server on standard input and output, and over HTTP."""

import os
import signal
from typing import Any

from anyio import to_thread
from django.conf import settings
from django.db import connection
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import URL, Headers
from starlette.responses import JSONResponse

from revisions.assistants.caller import Caller, find_caller
from revisions.assistants.server import server
from revisions.engine.base.refusals import Forbidden
from revisions.models import Membership
from revisions.queries.accounts import memberships_of
from revisions.runtime.advance import hand_back_runs
from revisions.services.accounts import command_line_workspace
from revisions.services.tokens import member_with


def over_stdio(username: str | None) -> None:
    workspace, user = command_line_workspace(username=username)

    def find() -> Caller:
        if not user:
            return Caller(Membership(workspace=workspace, role=Membership.Role.OWNER), has_workers=False)
        if not (member := memberships_of(user).filter(workspace=workspace, user__is_active=True).first()):
            raise Forbidden(f"{user.username} can no longer use this workspace.")
        member.user.through = "workbench mcp"
        return Caller(member, has_workers=False)

    find_caller.set(find)
    signal.signal(signal.SIGTERM, _stop)
    try:
        server().run("stdio")
    finally:
        hand_back_runs()


def _stop(*_: object) -> None:
    """An orderly exit would wait for the thread that reads standard input."""
    hand_back_runs()
    os._exit(0)


def _member(headers: Headers) -> Membership | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    try:
        return member_with(token) if scheme.lower() == "bearer" else None
    finally:
        connection.close()


async def over_http(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """With no sessions, so that any web process can answer."""
    if not (member := await to_thread.run_sync(_member, Headers(scope=scope))):
        refusal = {"detail": "Send a valid token as `Authorization: Bearer TOKEN`.", "code": "unauthorized"}
        return await JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
    url = URL(scope=scope)
    find_caller.set(lambda: Caller(member, has_workers=True, address=f"{url.scheme}://{url.netloc}"))
    app = server().streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        # A browser never sends the token by itself, so a page on another site gains nothing by reaching this.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    async with server().session_manager.run():
        return await app(scope, receive, send)
