"""Workspaces and who is in them. A workspace always keeps an owner."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from revisions.engine.base.phrasing import counted, quoted
from revisions.engine.base.refusals import Forbidden, Invalid, NotFound
from revisions.engine.base.values import valid_remark
from revisions.models import Activity, Email, Invitation, Membership, ReviewRequest, User, Workspace
from revisions.queries.accounts import digest_of, invitation_for, may_add_workspaces
from revisions.queries.approvals import open_requests
from revisions.services.activity import record
from revisions.services.addresses import refuse_without_email, valid_address
from revisions.services.emails import link, refuse_a_flood, write
from revisions.services.exclusion import exclusively

OWNER = Membership.Role.OWNER
_A_ROLE = {"owner": "an owner", "editor": "an editor", "reviewer": "a reviewer", "viewer": "a viewer"}


@transaction.atomic
def create_workspace(*, owner: User, name: str) -> Workspace:
    if not may_add_workspaces(owner):
        raise Forbidden("Only an administrator, or the owner of a workspace, can add one.")
    name = valid_remark(name, "workspace's name", most=200)
    if owner.memberships.filter(workspace__name__iexact=name).exists():
        raise Invalid(f"You are already in a workspace called “{name}”.")
    workspace = Workspace.objects.create(name=name)
    _record(Membership.objects.create(workspace=workspace, user=owner, role=OWNER), "created the workspace")
    return workspace


def rename_workspace(by: Membership, *, name: str) -> None:
    name = valid_remark(name, "workspace's name", most=200)
    with _as_owner(by):
        if Workspace.objects.filter(pk=by.workspace_id).exclude(name=name).update(name=name):
            _record(by, f"renamed the workspace “{name}”")


def invite(by: Membership, *, name: str, role: str, days: int, address: str = "") -> str:
    """Returns the link's secret, which can't be had again."""
    name, secret = valid_remark(name, "name", most=100), secrets.token_urlsafe(24)
    address = address and valid_address(address)
    with _as_owner(by):
        terms = {"name": name, "role": role, "address": address, "expires_at": timezone.now() + timedelta(days=days)}
        if address:  # Or the earlier link would still let a second person in.
            by.workspace.invitations.filter(address=address).delete()
        invitation = Invitation.objects.create(
            workspace=by.workspace, author=by.user, digest=digest_of(secret), **terms
        )
        if address:
            _email(invitation, secret, days)
        _record(by, f"invited {name} as {_A_ROLE[role]}")
    return secret


def _email(invitation: Invitation, secret: str, days: int) -> None:
    refuse_without_email()
    refuse_a_flood(Email.Kind.INVITATION, invitation.address)
    news = f"{invitation.author.username} invites you to {quoted(invitation.workspace.name)}"
    offer = f"{news}, as {_A_ROLE[invitation.role]}. This link lets one person in, within {counted(days, 'days')}:"
    path = reverse("join", args=[secret])
    write(Email.Kind.INVITATION, invitation.address, news, offer, link(path), invitation=invitation)


def withdraw_invitation(invitation: Invitation, *, by: Membership) -> None:
    with _as_owner(by):
        if invitation.delete()[0]:
            _record(by, f"withdrew the invitation for {invitation.name}")


def join(secret: str, *, user: User) -> Membership:
    """Someone who is a member already keeps their role, and leaves the link for the person it is meant for."""
    with exclusively("people", invitation_for(secret).workspace_id):
        invitation = invitation_for(secret)
        member, is_new = invitation.workspace.memberships.get_or_create(user=user, defaults={"role": invitation.role})
        if is_new:
            invitation.delete()
            detail = f"With {invitation.author.username}'s invitation for {invitation.name}."
            _record(member, f"joined as {_A_ROLE[member.role]}", detail)
        return member


def change_role(member: Membership, *, by: Membership, role: str) -> None:
    if role not in _A_ROLE:
        raise Invalid("A role is owner, editor, reviewer or viewer.")
    with _as_owner(by):
        if role != OWNER:
            _step_down(member)
        if Membership.objects.filter(pk=member.pk).exclude(role=role).update(role=role):
            if role == Membership.Role.VIEWER:
                _stop_asking(member)
            _record(by, f"made {member.user.username} {_A_ROLE[role]}")


def remove_member(member: Membership, *, by: Membership) -> None:
    """An owner removes anyone, and anyone may leave. Their tokens stop working; their work keeps their name."""
    with exclusively("people", by.workspace_id) if member == by else _as_owner(by):
        _step_down(member)
        if not Membership.objects.filter(pk=member.pk).delete()[0]:
            raise NotFound(f"{member.user.username} is no longer a member.")
        _stop_asking(member)
        _record(by, "left the workspace" if member == by else f"removed {member.user.username}")


@contextmanager
def _as_owner(by: Membership) -> Iterator[None]:
    """Looks again under the lock, in case another owner has just dismissed this one."""
    with exclusively("people", by.workspace_id):
        if not Membership.objects.filter(pk=by.pk, role=OWNER).exists():
            raise Forbidden("Only an owner of this workspace can do that.")
        yield


def _step_down(member: Membership) -> None:
    owners = member.workspace.memberships.filter(role=OWNER)
    if owners.filter(pk=member.pk).exists() and not owners.exclude(pk=member.pk).filter(user__is_active=True).exists():
        raise Invalid(f"{member.user.username} is the only owner. Make someone else an owner first.")
    # Or they could let themselves back in.
    member.workspace.invitations.filter(author=member.user).delete()


def _stop_asking(member: Membership) -> None:
    asked = open_requests().filter(reviewer=member.user_id, document__workspace=member.workspace_id)
    asked.update(status=ReviewRequest.Status.WITHDRAWN)


def require_approvals(by: Membership, *, required: int, before: str) -> None:
    with _as_owner(by):
        rule = {"approvals": required, "approvals_before": before}
        if Workspace.objects.filter(pk=by.workspace_id).exclude(**rule).update(**rule):
            needs = f"{counted(required, 'approvals')} before a version is {Workspace.Gated(before).label}"
            _record(by, f"now requires {needs}" if required else "no longer requires approvals")


def _record(by: Membership, deed: str, detail: str = "") -> None:
    record(by.workspace, by.user, Activity.Kind.PEOPLE, deed, detail)


@transaction.atomic
def set_budget(by: Membership, *, tokens: int | None, cost: Decimal | None) -> None:
    """For each calendar month. None is no limit."""
    if not by.is_owner:
        raise Forbidden("Only an owner of this workspace can set its budget.")
    by.workspace.monthly_tokens, by.workspace.monthly_cost = tokens, cost
    by.workspace.save(update_fields=["monthly_tokens", "monthly_cost"])
    limits = [f"{tokens:,} tokens"] if tokens is not None else []
    limits += [f"${cost}"] if cost is not None else []
    record(
        by.workspace, by.user, Activity.Kind.PEOPLE, f"set the monthly budget to {' and '.join(limits) or 'no limit'}"
    )
