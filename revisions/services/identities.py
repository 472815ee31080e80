"""Whose account a single sign-on opens. None of this makes anyone a member of a workspace."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from revisions.engine.base.refusals import Forbidden, Invalid
from revisions.engine.base.values import valid_remark
from revisions.models import Identity, Token, User
from revisions.queries.accounts import setup_token
from revisions.services.accounts import create_account, tell_their_workspaces
from revisions.services.addresses import set_address, valid_address
from revisions.services.exclusion import exclusively


class Claims(NamedTuple):
    issuer: str
    subject: str
    address: str
    """Empty unless the provider has verified it."""
    name: str


def claims_in(id_token: Mapping[str, Any], userinfo: Mapping[str, Any]) -> Claims:
    subject = id_token.get("sub")
    if not isinstance(subject, str) or userinfo.get("sub", subject) != subject:
        raise Forbidden("The provider's answer doesn't say who you are. Tell the administrator.")
    # An address counts as verified only in the answer that says so.
    verified = (one.get("email") for one in (userinfo, id_token) if one.get("email_verified") in (True, "true"))
    address, both = "", {**id_token, **userinfo}
    with suppress(Invalid):
        address = valid_address(str(next(verified, "")))
    name = str(both.get("preferred_username") or both.get("email") or "").partition("@")[0]
    valid_remark(subject, "provider's name for you", most=255)
    return Claims(settings.OIDC["issuer"], subject, address, name[:150] if name.isprintable() else "")


def account_for(claims: Claims) -> User | None:
    """The one that they have used before, or else the one whose address both sides have verified."""
    if setup_token():  # Or a stranger could take the name that the administrator is about to choose.
        raise Forbidden("The administrator has to create their account first, with the set-up link.")
    with exclusively("accounts"):
        user = User.objects.filter(identities__issuer=claims.issuer, identities__subject=claims.subject).first()
        # An address that was handed on to a new employee doesn't open the account of the one who left.
        others = User.objects.exclude(email="").exclude(identities__issuer=claims.issuer)
        if not user and (user := others.filter(email=claims.address).first()) and user.is_active:
            connect(user, claims)
    if user and not user.is_active:
        raise Forbidden("Your account here is switched off. Ask the administrator.")
    return user


def connect(user: User, claims: Claims) -> None:
    with exclusively("accounts"):
        known = Identity.objects.filter(issuer=claims.issuer)
        if known.filter(user=user).exists() or known.filter(subject=claims.subject).exists():
            raise Invalid("One of these two accounts is already connected to another.")
        Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
        if claims.address and not user.email:
            with suppress(Invalid):  # Another account has it.
                set_address(user, claims.address)
        tell_their_workspaces(user, user, "connected single sign-on to their account")


def create_account_for(claims: Claims, *, username: str) -> User:
    with exclusively("accounts"):
        connect(user := create_account(username=username, password=None), claims)
        return user


def disconnect(user: User, *, by: User) -> None:
    """For when the wrong person was connected. Their address, tokens and sign-ins would let them back in."""
    with exclusively("accounts"):
        if user.identities.all().delete()[0]:
            set_address(user, "")
            Token.objects.filter(membership__user=user).delete()
            theirs = [
                one.pk for one in Session.objects.iterator() if one.get_decoded().get(SESSION_KEY) == str(user.pk)
            ]
            Session.objects.filter(pk__in=theirs).delete()
            tell_their_workspaces(user, by, f"disconnected single sign-on from {user.username}'s account")
