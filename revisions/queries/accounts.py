import hashlib
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from revisions.engine.base.refusals import NotFound
from revisions.models import Invitation, Membership, Token, User, Workspace
from revisions.models.prepared import first


def setup_token() -> str | None:
    """The secret in the set-up link, or None once someone can sign in."""
    if User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        return None
    return salted_hmac("set-up link", "", algorithm="sha256").hexdigest()[:32]


class _ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}:{user.resets}"


RESET_TOKENS = _ResetTokens()


def reset_path(user: User) -> str:
    """It works for a day, or until a newer one is made, or the person signs in or changes their password."""
    who = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("reset-password", args=[who, RESET_TOKENS.make_token(user)])


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def token_for(secret: str) -> Token | None:
    return first(
        lambda digest: Token.objects.filter(digest=digest, membership__user__is_active=True).select_related(
            "membership__user", "membership__workspace"
        ),
        digest_of(secret),
    )


def invitation_for(secret: str) -> Invitation:
    invitations = Invitation.objects.select_related("workspace", "author").filter(author__is_active=True)
    if not (invitation := invitations.filter(digest=digest_of(secret)).first()):
        raise NotFound("This invitation has been used or withdrawn. Sign in, or ask for a new link.")
    if invitation.expires_at <= timezone.now():
        raise NotFound(f"This invitation has expired. Ask {invitation.author.username} for a new link.")
    return invitation


def memberships_of(user: User) -> QuerySet[Membership]:
    return user.memberships.select_related("workspace").order_by("created_at")


def may_add_workspaces(user: User) -> bool:
    """Not everyone: a workspace can spend the installation's models, and invite others to."""
    return user.is_superuser or user.memberships.filter(role=Membership.Role.OWNER).exists()


def ownerless_without(user: User) -> QuerySet[Workspace]:
    owners = Membership.objects.filter(role=Membership.Role.OWNER)
    others = owners.filter(user__is_active=True).exclude(user=user).values("workspace")
    return Workspace.objects.filter(pk__in=owners.filter(user=user).values("workspace")).exclude(pk__in=others)


def provider_name() -> str:
    """Of single sign-on. Empty without it."""
    return settings.OIDC["name"] if settings.OIDC["issuer"] else ""
