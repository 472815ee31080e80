"""Signing in, passwords, and the administrator's list of accounts."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_http_methods

from revisions.engine.base.phrasing import listed, quoted
from revisions.engine.base.refusals import Invalid, NotFound
from revisions.engine.base.values import UNSTORABLE
from revisions.forms.accounts import AccountForm, ChangePasswordForm, NewPasswordForm, SignInForm
from revisions.forms.base import refusals_on
from revisions.models import Email, User
from revisions.queries.accounts import RESET_TOKENS, ownerless_without, provider_name, setup_token
from revisions.queries.connections import choices
from revisions.queries.lookup import one
from revisions.services import identities
from revisions.services.accounts import change_account, create_owner, issue_reset, lift_lockout
from revisions.views.access import BACKEND, Request, account_page, link_to
from revisions.views.single_sign_on import ARRIVING, arriving

_TOKENS = "Your API tokens still work, so revoke any that you don't know."
_CHANGES = {
    "off": {"active": False},
    "on": {"active": True},
    "promote": {"administrator": True},
    "demote": {"administrator": False},
}


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    http_method_names = ["get", "head", "post"]

    @property
    def _to_connect(self) -> identities.Claims | None:
        """Only on the page that says so, lest the next person at this browser get another's identity."""
        return arriving(self.request) if "connect" in self.request.GET else None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ways = {"provider": provider_name(), "arriving": self._to_connect, "sends_email": settings.SENDS_EMAIL}
        return super().get_context_data(needs_setup=setup_token(), **ways, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        with refusals_on(form):
            if claims := self._to_connect:
                identities.connect(form.get_user(), claims)
                messages.success(self.request, f"From now on you can sign in with {provider_name()}.")
            self.request.session.pop(ARRIVING, None)
            return super().form_valid(form)
        return self.form_invalid(form)


@require_http_methods(["GET", "POST"])
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = setup_token()
    if not expected or not constant_time_compare(token, expected):
        raise NotFound("This set-up link has been used, or belongs to another installation. Sign in instead.")
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            login(request, create_owner(**form.cleaned_data), BACKEND)
            return redirect("new-document" if choices() else "models")
    return render(request, "accounts/setup.html", {"form": form}, status=422 if form.errors else 200)


@method_decorator(require_http_methods(["GET", "POST"]), "dispatch")
class ResetPassword(PasswordResetConfirmView):
    form_class, token_generator = NewPasswordForm, RESET_TOKENS
    template_name = "accounts/reset.html"
    post_reset_login, post_reset_login_backend = True, BACKEND
    success_url = reverse_lazy("documents")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if not self.validlink:
            raise NotFound(
                "This reset link has expired, been used or been replaced. Ask for a new one, as the sign-in page says."
            )
        return super().get_context_data(**kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(form.user)
        messages.success(self.request, f"Your password is changed. {_TOKENS}")
        return super().form_valid(form)


@account_page("GET", "POST")
def password(request: Request) -> HttpResponse:
    form = ChangePasswordForm(request, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, f"Your password is changed, and you are signed out everywhere else. {_TOKENS}")
        return redirect("password")
    return render(request, "accounts/password.html", {"form": form}, status=422 if form.errors else 200)


@account_page("GET", admin=True)
def accounts(request: Request) -> HttpResponse:
    return _accounts(request)


def _accounts(request: Request, **more: object) -> HttpResponse:
    wanted = UNSTORABLE.sub("", request.GET.get("q", "")).strip()
    users = User.objects.filter(username__icontains=wanted).prefetch_related("memberships__workspace", "identities")
    unsent = Email.objects.filter(status=Email.Status.WAITING).exclude(error="").last()
    page = Paginator(users.order_by("username"), 50).get_page(request.GET.get("page"))
    return render(request, "accounts/list.html", {"page": page, "wanted": wanted, "unsent": unsent, **more})


@account_page("POST", admin=True)
def change(request: Request, id: UUID) -> HttpResponse:
    user, action = one(User.objects.all(), id), request.POST.get("action", "")
    if action == "reset":
        secret = link_to(request, issue_reset(user, by=request.user))
        return _accounts(request, secret=secret, secret_for=user, is_emailed=settings.SENDS_EMAIL and user.email)
    if action == "disconnect":
        identities.disconnect(user, by=request.user)
        return redirect("accounts")
    if action not in _CHANGES:
        raise Invalid("There is no such change to an account.")
    change_account(user, by=request.user, **_CHANGES[action])
    if action == "off" and (names := listed(quoted(workspace.name) for workspace in ownerless_without(user))):
        messages.error(request, f"Nobody can now manage the people in {names}, which only {user.username} owns.")
    return redirect("accounts")
