from django.http import HttpRequest
from ninja.security import HttpBearer

from revisions.engine.refusals import Forbidden
from revisions.models import Document, Membership
from revisions.queries.accounts import membership_for_token
from revisions.queries.documents import documents_of
from revisions.queries.lookup import one


class Request(HttpRequest):
    auth: Membership


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Membership | None:
        member = membership_for_token(token)
        if member and request.method != "GET" and not member.can_edit:
            raise Forbidden("A viewer can read, but not change anything.")
        return member


def document_for(request: Request, id: str) -> Document:
    return one(documents_of(request.auth.workspace), id)
