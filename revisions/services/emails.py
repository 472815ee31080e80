"""Puts emails in the outbox. Without EMAIL_URL nothing is written."""

import json
from datetime import timedelta
from uuid import UUID

import regex
from django.conf import settings
from django.db.models.functions import Now
from django.urls import reverse

from revisions.engine.base.phrasing import clipped
from revisions.engine.base.refusals import Invalid
from revisions.models import Document, Email, User
from revisions.queries.connections import key_cipher

MOST_AN_HOUR = 5
# Control characters, and those that turn the direction of the writing round.
_UNPRINTABLE = regex.compile(r"[\p{Cc}\u202a-\u202e\u2066-\u2069]")


def link(path: str) -> str:
    """Never from a request's Host, which whoever asks for a reset chooses."""
    return f"{settings.SITE_URL}{path}"


def write(kind: Email.Kind, address: str, subject: str, *paragraphs: str, **about: object) -> None:
    words = [clipped(_UNPRINTABLE.sub(" ", subject), 150), "\n\n".join(filter(None, paragraphs)) + "\n"]
    sealed = key_cipher().encrypt(json.dumps(words).encode()).decode()
    Email.objects.create(kind=kind, address=address, sealed=sealed, due_at=Now(), **about)


def refuse_a_flood(kind: Email.Kind, address: str) -> None:
    """For the kinds that go to someone who hasn't asked for them."""
    if (
        Email.objects.filter(kind=kind, address=address, created_at__gt=Now() - timedelta(hours=1)).count()
        >= MOST_AN_HOUR
    ):
        raise Invalid(f"{address} has had {MOST_AN_HOUR} such emails in the last hour. Try again later.")


def tell(
    person: User | None,
    kind: Email.Kind,
    news: str,
    *,
    path: str,
    workspace: UUID,
    said: str = "",
    document: Document | None = None,
) -> None:
    """If they want to hear of such things. What a colleague `said` is marked as a quotation, line by line."""
    if not (settings.SENDS_EMAIL and person and person.email) or kind in person.muted:
        return
    lines = (said if len(said) <= 2000 else f"{said[:2000]}…").splitlines()
    quotation = "\n".join(f"> {_UNPRINTABLE.sub(' ', line)}" for line in lines)
    news, choice = _UNPRINTABLE.sub(" ", news), f"-- \nChoose what you are sent: {link(reverse('email'))}"
    about = {"person": person, "workspace_id": workspace, "document": document}
    write(kind, person.email, news, f"{' '.join(news.split())}.", quotation, link(path), choice, **about)
