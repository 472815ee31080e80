from django.contrib.auth import login
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_http_methods, require_safe

from revisions.engine.refusals import NotFound
from revisions.forms.accounts import OwnerForm
from revisions.forms.base import refusals_on
from revisions.queries.accounts import setup_token
from revisions.queries.connections import choices
from revisions.services.accounts import create_owner

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", extra_context={"needs_setup": setup_token})


@require_http_methods(["GET", "POST"])
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = setup_token()
    if not expected or not constant_time_compare(token, expected):
        raise NotFound("This set-up link has been used, or belongs to another installation. Sign in instead.")
    form = OwnerForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            login(request, create_owner(**form.cleaned_data))
            return redirect("new-document" if choices() else "models")
    return render(request, "accounts/setup.html", {"form": form}, status=422 if form.errors else 200)


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})
