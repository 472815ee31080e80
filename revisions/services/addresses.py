"""A person's email address. An account has one only once they have shown that they read it."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import F, Q
from django.urls import reverse

from revisions.engine.base.refusals import Invalid, NotFound
from revisions.models import Email, User
from revisions.queries.accounts import provider_name, reset_path
from revisions.services.emails import link, refuse_a_flood, write
from revisions.services.exclusion import exclusively

_IGNORE = "If you didn't ask for this, you can ignore it."


def valid_address(address: str) -> str:
    """ASCII only, since some other letters are the same as an ASCII one in lower case."""
    address = address.strip()
    with suppress(ValidationError):
        validate_email(address)
        if address.isascii() and address.isprintable() and len(address) <= 254 and "=?" not in address:
            return address.lower()
    raise Invalid("An email address looks like name@example.org, without accents.")


def refuse_without_email() -> None:
    if not settings.SENDS_EMAIL:
        raise Invalid("This workbench sends no email. Its administrator can set EMAIL_URL.")


def _signer(user: User) -> signing.TimestampSigner:
    """A link stops working when the password or the address changes."""
    return signing.TimestampSigner(salt=f"address:{user.pk}:{user.password}:{user.resets}")


def ask_to_confirm(user: User, *, address: str) -> None:
    refuse_without_email()
    with exclusively("emails"):
        refuse_a_flood(Email.Kind.CONFIRMATION, address := valid_address(address))
        ask = f"To use this address for the account “{user.username}”, open this link within a day:"
        path = reverse("confirm-address", args=[_signer(user).sign_object(address)])
        write(Email.Kind.CONFIRMATION, address, "Confirm your email address", ask, link(path), _IGNORE, person=user)


def address_in(token: str, *, user: User) -> str:
    """Only for the account that asked, so that nobody's click can give their address to another's."""
    try:
        return str(_signer(user).unsign_object(token, max_age=timedelta(days=1)))
    except signing.BadSignature:
        raise NotFound("This link has expired or been used, or is for another account. Ask for a new one.") from None


def set_address(user: User, address: str) -> None:
    """Empty removes it."""
    with exclusively("accounts"):
        if address and User.objects.filter(email=address).exclude(pk=user.pk).exists():
            raise Invalid(f"Another account has {address}. Remove it there first.")
        User.objects.filter(pk=user.pk).update(email=address, resets=F("resets") + 1)
        user.refresh_from_db(fields=["email", "resets"])
        # Their links are void now. The rows stay, for the limit on emails to one address.
        user.emails.filter(kind=Email.Kind.CONFIRMATION).update(person=None)


def choose_emails(user: User, *, wanted: Collection[str]) -> None:
    user.muted = [kind for kind in Email.OPTIONAL if kind not in wanted]
    user.save(update_fields=["muted"])


def ask_for_reset(name_or_address: str) -> None:
    """Says nothing of who has an account. Someone who has only single sign-on can't get round it this way."""
    refuse_without_email()
    given = Q(username__iexact=name_or_address) | Q(email=name_or_address.lower())
    for user in User.objects.filter(given, is_active=True).exclude(email=""):
        with suppress(Invalid), exclusively("emails"):
            refuse_a_flood(Email.Kind.RESET, user.email)
            if user.has_usable_password():
                email_reset(user)
            else:
                way = f"Sign in with {provider_name()}" if provider_name() else "Ask the administrator for a reset link"
                why = f"The account “{user.username}” has no password. {way}."
                write(
                    Email.Kind.RESET, user.email, "How to sign in", why, link(reverse("sign-in")), _IGNORE, person=user
                )


def email_reset(user: User) -> None:
    if settings.SENDS_EMAIL and user.email:
        ask = f"To choose a new password for the account “{user.username}”, open this link within a day. It works once."
        write(Email.Kind.RESET, user.email, "Choose a new password", ask, link(reset_path(user)), _IGNORE, person=user)
