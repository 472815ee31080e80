"""A person's workspaces, and the people in one."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from revisions.engine.base.phrasing import counted
from revisions.engine.base.refusals import Invalid
from revisions.forms.accounts import AccountForm
from revisions.forms.approvals import RuleForm
from revisions.forms.base import first_error, refusals_on
from revisions.forms.workspaces import InvitationForm, NameForm
from revisions.models import Invitation, Membership, User
from revisions.queries.accounts import invitation_for, may_add_workspaces, provider_name
from revisions.queries.approvals import reviewers_in
from revisions.queries.lookup import one
from revisions.services import workspaces as services
from revisions.services.accounts import create_account
from revisions.services.addresses import ask_to_confirm
from revisions.views.access import BACKEND, Request, account_page, link_to, page, switch_to


@account_page("GET", "POST")
def workspaces(request: Request) -> HttpResponse:
    form = NameForm(request.POST or None)
    if form.is_valid():
        try:
            switch_to(request, services.create_workspace(owner=request.user, **form.cleaned_data).pk)
            return redirect("people")
        except Invalid as refusal:
            form.add_error("name", str(refusal))
    context = {"form": form, "may_add": may_add_workspaces(request.user)}
    return render(request, "workspaces/list.html", context, status=422 if form.errors else 200)


@page("GET", "POST", writes="owner")
def people(request: Request) -> HttpResponse:
    """Posting to it makes an invitation."""
    form, workspace = InvitationForm(request.POST or None), request.member.workspace
    context: dict[str, object] = {}
    if form.is_valid():
        with refusals_on(form):
            secret = services.invite(request.member, **form.cleaned_data)
            context = {"secret": link_to(request, reverse("join", args=[secret])), "invited": form.cleaned_data["name"]}
            context["address"], form = form.cleaned_data.get("address"), InvitationForm()
    lists = {
        "members": workspace.memberships.select_related("user").order_by("created_at"),
        "invitations": workspace.invitations.select_related("email").order_by("created_at"),
        "roles": Membership.Role.choices,
        "rule": RuleForm(initial={"required": workspace.approvals, "before": workspace.approvals_before}),
    }
    context |= {"form": form, "now": timezone.now(), **lists}
    return render(request, "workspaces/people.html", context, status=422 if form.errors else 200)


@page("POST", writes="owner")
def rename(request: Request) -> HttpResponse:
    with _refusal_as_message(request):
        services.rename_workspace(request.member, name=request.POST.get("name", ""))
    return redirect("people")


@page("POST", writes="owner")
def require_approvals(request: Request) -> HttpResponse:
    with _refusal_as_message(request):
        if not (form := RuleForm(request.POST)).is_valid():
            raise Invalid(first_error(form))
        services.require_approvals(request.member, **form.cleaned_data)
        messages.success(request, "The rule for approvals is saved.")
        if form.cleaned_data["required"] > (most := reviewers_in(request.member.workspace_id).count() - 1):
            messages.warning(
                request, f"Until more people join, a version can get {counted(most, 'approvals')} at most."
            )
    return redirect("people")


@page("POST", of=Membership, writes="owner")
def change_role(request: Request, id: UUID) -> HttpResponse:
    member = one(request.member.workspace.memberships.all(), id)
    with _refusal_as_message(request):
        services.change_role(member, by=request.member, role=request.POST.get("role", ""))
        messages.success(request, f"{member.user.username}'s role is saved.")
    return redirect("people")


@page("POST", of=Membership, writes="viewer")
def remove(request: Request, id: UUID) -> HttpResponse:
    member = one(request.member.workspace.memberships.all(), id)
    with _refusal_as_message(request):
        services.remove_member(member, by=request.member)
        if member == request.member:
            messages.success(request, f"You have left {member.workspace.name}.")
            return redirect("workspaces")
        messages.success(request, f"{member.user.username} is removed. Their versions and decisions are kept.")
    return redirect("people")


@page("POST", of=Invitation, writes="owner")
def withdraw(request: Request, id: UUID) -> HttpResponse:
    services.withdraw_invitation(one(request.member.workspace.invitations.all(), id), by=request.member)
    return redirect("people")


@require_http_methods(["GET", "POST"])
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation, user = invitation_for(secret), request.user if request.user.is_authenticated else None
    form = AccountForm(request.POST if request.method == "POST" and not user else None)
    if request.method == "POST" and (user or form.is_valid()):
        with refusals_on(form) if form.is_bound else nullcontext():
            with transaction.atomic():  # A link that has just been used leaves no account behind.
                person = user or create_account(**form.cleaned_data)
                member = services.join(secret, user=person)
            if not user:
                login(request, member.user, BACKEND)
                _offer_address(request, member.user, invitation.address)
            switch_to(request, member.workspace_id)
            return redirect("documents")
    is_member = user and invitation.workspace.memberships.filter(user=user).exists()
    context = {"form": form, "invitation": invitation, "is_member": is_member, "provider": provider_name()}
    return render(request, "workspaces/join.html", context, status=422 if form.errors else 200)


def _offer_address(request: HttpRequest, user: User, address: str) -> None:
    """An invitation can be passed on, so having it doesn't prove the address that it was sent to."""
    with suppress(Invalid):  # As when it was sent to none.
        ask_to_confirm(user, address=address)
        messages.success(request, f"To be told by email when something needs you, open the link sent to {address}.")


@contextmanager
def _refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Invalid as refusal:
        messages.error(request, str(refusal))
