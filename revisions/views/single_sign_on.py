"""What happens once the provider has said who someone is."""

import time

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from revisions.forms.accounts import UsernameForm
from revisions.forms.base import refusals_on
from revisions.queries.accounts import provider_name
from revisions.services.identities import Claims, account_for, create_account_for
from revisions.views.access import BACKEND

ARRIVING, ARRIVING_SECONDS = "arriving", 600


def arrive(request: HttpRequest, claims: Claims, next: str) -> HttpResponse:
    if user := account_for(claims):
        login(request, user, BACKEND)
        return HttpResponseRedirect(next)
    request.session.cycle_key()
    request.session[ARRIVING] = {"claims": claims, "next": next, "until": time.time() + ARRIVING_SECONDS}
    return redirect("sso-welcome")


def arriving(request: HttpRequest) -> Claims | None:
    """Someone whom the provider knows, and who has yet to make an account or connect one."""
    kept = request.session.get(ARRIVING)
    return Claims(*kept["claims"]) if kept and time.time() < kept["until"] else None


@never_cache
@require_http_methods(["GET", "POST"])
def welcome(request: HttpRequest) -> HttpResponse:
    if not (claims := arriving(request)):
        return redirect("sign-in")
    form, next = (
        UsernameForm(request.POST or None, initial={"username": claims.name}),
        request.session[ARRIVING]["next"],
    )
    if form.is_valid():
        with refusals_on(form):
            user = create_account_for(claims, **form.cleaned_data)
            del request.session[ARRIVING]
            login(request, user, BACKEND)
            return HttpResponseRedirect(next)
    context = {"form": form, "provider": provider_name(), "next": next}
    return render(request, "accounts/arrive.html", context, status=422 if form.errors else 200)
