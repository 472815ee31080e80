"""A person's address, what is sent to it, and a forgotten password."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from revisions.engine.base.refusals import Invalid
from revisions.forms.accounts import AddressForm, EmailChoicesForm, ForgotForm
from revisions.forms.base import first_error, refusals_on
from revisions.models import Email
from revisions.services import addresses
from revisions.views.access import Request, account_page


@account_page("GET", "POST")
def email(request: Request) -> HttpResponse:
    form = AddressForm(request, request.user, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            if "remove" in request.POST:
                addresses.set_address(request.user, "")
                messages.success(request, "Your address is removed.")
                return redirect("email")
            addresses.ask_to_confirm(request.user, address=(address := form.cleaned_data["address"]))
            messages.success(request, f"A link is on its way to {address}. Open it to confirm the address.")
            return redirect("email")
    wanted = [kind for kind in Email.OPTIONAL if kind not in request.user.muted]
    context = {
        "form": form,
        "choices": EmailChoicesForm(initial={"wanted": wanted}),
        "sends_email": settings.SENDS_EMAIL,
        "latest": request.user.emails.last(),
    }
    return render(request, "accounts/email.html", context, status=422 if form.errors else 200)


@account_page("GET", "POST")
def confirm(request: Request, token: str) -> HttpResponse:
    address = addresses.address_in(token, user=request.user)
    if request.method == "GET":
        return render(request, "accounts/confirm.html", {"address": address})
    addresses.set_address(request.user, address)
    messages.success(request, "Your address is confirmed.")
    return redirect("email")


@account_page("POST")
def choose(request: Request) -> HttpResponse:
    if not (form := EmailChoicesForm(request.POST)).is_valid():
        raise Invalid(first_error(form))
    addresses.choose_emails(request.user, **form.cleaned_data)
    messages.success(request, "Your choices are saved.")
    return redirect("email")


@require_http_methods(["GET", "POST"])
def forgot_password(request: HttpRequest) -> HttpResponse:
    addresses.refuse_without_email()
    form = ForgotForm(request.POST or None)
    if form.is_valid():
        addresses.ask_for_reset(form.cleaned_data["name"])
        messages.success(request, "If that account has a confirmed address, an email is on its way.")
        return redirect("sign-in")
    return render(request, "accounts/forgot.html", {"form": form}, status=422 if form.errors else 200)
