from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from revisions.forms.base import refusals_on
from revisions.forms.workspaces import NameForm
from revisions.models import Token
from revisions.queries.lookup import one
from revisions.services.tokens import create_token, revoke_token
from revisions.views.access import Request, link_to, page


def _tokens(request: Request) -> QuerySet[Token]:
    """One's own; for an owner, everyone's in the workspace."""
    tokens = Token.objects.filter(membership__workspace=request.member.workspace).select_related("membership__user")
    return (tokens if request.member.is_owner else tokens.filter(membership=request.member)).order_by("created_at")


@page("GET", "POST", writes="viewer")
def tokens(request: Request) -> HttpResponse:
    form, secret = NameForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            secret, form = create_token(request.member, **form.cleaned_data), NameForm()
    context = {"form": form, "secret": secret, "tokens": _tokens(request), "api": link_to(request, "/api/v1")}
    return render(request, "tokens/list.html", context, status=422 if form.errors else 200)


@page("POST", writes="viewer")
def revoke(request: Request, id: UUID) -> HttpResponse:
    revoke_token(token := one(_tokens(request), id), author=request.user)
    messages.success(request, f"“{token.name}” no longer works.")
    return redirect("tokens")
