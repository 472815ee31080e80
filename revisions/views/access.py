"""Every page opens with `page`, which settles who is asking and whether they may."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal
from urllib.parse import urlsplit, urlunsplit
from uuid import UUID

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db.models import Model
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from revisions.engine.base.refusals import Forbidden, NotFound
from revisions.models import Document, Membership, User
from revisions.queries.accounts import memberships_of
from revisions.queries.documents import documents_of, refuse_if_binned
from revisions.queries.lookup import one

BACKEND = "django.contrib.auth.backends.ModelBackend"
View = Callable[..., HttpResponseBase]
Role = Literal["viewer", "reviewer", "editor", "owner"]
_LISTS = ("documents", "batches", "rubrics", "preferences", "people", "tokens", "destinations", "usage", "template")


class Request(HttpRequest):
    user: User
    memberships: list[Membership]
    member: Membership
    """In the workspace that the page belongs to."""
    htmx: HtmxDetails


def account_page(*methods: str, admin: bool = False) -> Callable[[View], View]:
    """A page about the person or the installation, which needs no workspace."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if request.htmx:
                    return HttpResponseClientRedirect(reverse("sign-in"))
                return redirect_to_login(request.get_full_path() if request.method == "GET" else _form_page(request))
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            if admin and not request.user.is_superuser:
                raise Forbidden("Only the installation's administrator can do that.")
            request.memberships = list(memberships_of(request.user))
            if request.memberships:
                request.member = _membership(request, request.session.get("workspace")) or request.memberships[0]
            response = view(request, **kwargs)
            add_never_cache_headers(response)
            # So that reloading this tab stays in its workspace, whatever another tab does.
            if (
                "Location" in response
                and response["Location"] in map(reverse, _LISTS)
                and (here := request.session.get("workspace"))
            ):
                response["Location"] += f"?workspace={here}"
            return response

        return guarded

    return decorate


def page(
    *methods: str, of: type[Model] | None = None, reads: Role = "viewer", writes: Role = "editor"
) -> Callable[[View], View]:
    """A page in a workspace: that of the row of `of` which the address names, else the one asked for or last used."""

    def decorate(view: View) -> View:
        @account_page(*methods)
        @wraps(view)
        def guarded(request: Request, **kwargs: Any) -> HttpResponseBase:
            if of and "id" in kwargs:
                workspace = of._default_manager.filter(pk=kwargs["id"]).values_list("workspace", flat=True).first()
                _enter(request, workspace, f"There is no such {of._meta.verbose_name} in your workspaces.")
            # A form names its workspace, because another tab may have switched since it was opened.
            elif asked := request.POST.get("workspace") or request.GET.get("workspace"):
                _enter(request, asked, "You aren't a member of that workspace.")
            elif not request.memberships:
                return redirect("workspaces")
            needed = reads if request.method == "GET" else writes
            if needed == "owner" and not request.member.is_owner:
                raise Forbidden("Only an owner of this workspace can do that.")
            if not {"editor": request.member.can_edit, "reviewer": request.member.can_review}.get(needed, True):
                raise Forbidden(request.member.limits)
            return view(request, **kwargs)

        return guarded

    return decorate


def _form_page(request: Request) -> str:
    """Where what was typed can be had back. The sign-in page refuses an address on another site."""
    came_from = urlsplit(request.headers.get("Referer", "").replace("[", "").replace("]", ""))
    return urlunsplit(("", "", came_from.path or "/", came_from.query, ""))


def _membership(request: Request, workspace: object) -> Membership | None:
    return next((member for member in request.memberships if str(member.workspace_id) == str(workspace)), None)


def _enter(request: Request, workspace: object, refusal: str) -> None:
    if not (member := _membership(request, workspace)):
        raise NotFound(refusal)
    # What a page fetches by itself mustn't switch the workspace under another tab.
    in_background = request.htmx or request.headers.get("Accept") == "text/event-stream"
    if member != request.member and not in_background:
        switch_to(request, member.workspace_id)
    request.member = member


def switch_to(request: HttpRequest, workspace: UUID) -> None:
    request.session["workspace"] = str(workspace)


def link_to(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)


def document_for(request: Request, id: UUID | str, *, even_in_the_bin: bool = False) -> Document:
    document = one(documents_of(request.member.workspace), id)
    if request.method != "GET" and not even_in_the_bin:
        refuse_if_binned(document)
    return document
