"""allauth speaks OpenID Connect, and hands over before it stores anything. Loaded only with single sign-on."""

import logging
from collections.abc import Callable
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.openid_connect import views
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from revisions.queries.accounts import provider_name
from revisions.services.identities import claims_in
from revisions.views import single_sign_on

log = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        said = sociallogin.account.extra_data
        claims = claims_in(said.get("id_token", {}), said.get("userinfo", {}))
        raise ImmediateHttpResponse(single_sign_on.arrive(request, claims, sociallogin.state.get("next") or "/"))

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        **_: Any,
    ) -> None:
        raise ImmediateHttpResponse(_failed(request, exception, cancelled=error == AuthError.CANCELLED))


def _failed(request: HttpRequest, error: Exception | None, *, cancelled: bool = False) -> HttpResponse:
    if error:
        hint = "Check the WORKBENCH_OIDC_ variables, and that the provider can be reached."
        log.warning("Single sign-on failed (%s). %s", type(error).__name__, hint)
    how = "was cancelled or refused." if cancelled else "didn't work. Try again, and then tell the administrator."
    messages.error(request, f"Signing in with {provider_name()} {how}")
    return redirect("sign-in")


def _guarded(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @never_cache
    @require_GET
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            return view(request, provider_id)
        except (OSError, KeyError) as error:  # The provider is down, or its answer lacks a field.
            return _failed(request, error)

    return guarded


_SSO = {"provider_id": "sso"}
urlpatterns = [
    path("", _guarded(views.login), _SSO, name="sso"),
    path("callback/", _guarded(views.callback), _SSO, name="openid_connect_callback"),
    path("welcome/", single_sign_on.welcome, name="sso-welcome"),
]
