import hashlib

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.utils.crypto import salted_hmac

from revisions.models import Membership, User


def setup_token() -> str | None:
    """The secret in the set-up link, or None once someone can sign in."""
    if User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists():
        return None
    return salted_hmac("set-up link", "", algorithm="sha256").hexdigest()[:32]


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def membership_for_token(token: str) -> Membership | None:
    members = Membership.objects.select_related("user", "workspace")
    return members.filter(tokens__digest=token_digest(token), user__is_active=True).first()


def membership_of(user: User) -> Membership | None:
    return user.memberships.select_related("workspace").order_by("created_at").first()
