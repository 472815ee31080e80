"""Every page opens with `page`, which settles who is asking and whether they may."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from revisions.engine.refusals import Forbidden
from revisions.models import Document, Membership, User
from revisions.queries.accounts import membership_of
from revisions.queries.documents import documents_of
from revisions.queries.lookup import one

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    user: User
    member: Membership
    htmx: HtmxDetails


def page(*methods: str, admin: bool = False) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if request.htmx:
                    return HttpResponseClientRedirect(reverse("sign-in"))
                return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            if not (member := membership_of(request.user)):
                raise Forbidden("This account belongs to no workspace.")
            if admin and not request.user.is_superuser:
                raise Forbidden("Only the installation's administrator manages models.")
            if request.method != "GET" and not member.can_edit:
                raise Forbidden("A viewer can read, but not change anything.")
            request.member = member
            response = view(request, **kwargs)
            add_never_cache_headers(response)
            return response

        return guarded

    return decorate


def document_for(request: Request, id: UUID) -> Document:
    return one(documents_of(request.member.workspace), id)
