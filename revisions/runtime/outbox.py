"""Sends the emails that are due. One whose worker dies in sending may go twice, under the same Message-ID."""

import json
import logging
import smtplib
from datetime import timedelta
from email.header import Header
from email.utils import parseaddr

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F
from django.db.models.functions import Now

from revisions.engine.base.phrasing import clipped
from revisions.engine.base.values import UNSTORABLE
from revisions.models import Email
from revisions.queries.connections import key_cipher

log = logging.getLogger(__name__)

# Seconds before each further attempt: about a day in all.
WAITS = (10, 60, 300, 900, 3600, 4 * 3600, 18 * 3600)
SENDING = timedelta(minutes=5)


def send_due() -> None:
    due = Email.objects.filter(status=Email.Status.WAITING, due_at__lte=Now())
    while email := due.select_related("person").order_by("due_at").first():
        if due.filter(pk=email.pk).update(due_at=Now() + SENDING, attempts=F("attempts") + 1):
            _attempt(email)


def _attempt(email: Email) -> None:
    row = Email.objects.filter(pk=email.pk)
    if not _is_still_for_them(email):
        row.delete()
        return
    try:
        _message(email).send()
    except (OSError, ValueError, InvalidToken) as error:
        why, is_final = _fault(error)
        log.warning("email=%s wasn't sent: %s", email.pk, why.partition(":")[0])  # The rest may name a person.
        if is_final or email.attempts >= len(WAITS):
            row.update(status=Email.Status.FAILED, sealed="", error=why)
        else:
            row.update(due_at=Now() + timedelta(seconds=WAITS[email.attempts]), error=why)
    else:
        row.update(status=Email.Status.SENT, sealed="", error="")


def _is_still_for_them(email: Email) -> bool:
    if not (person := email.person):
        return email.invitation_id is not None
    if not person.is_active or email.kind in person.muted:
        return False
    has_access = not email.workspace_id or person.memberships.filter(workspace=email.workspace_id).exists()
    return has_access and (email.kind == Email.Kind.CONFIRMATION or email.address == person.email)


def _message(email: Email) -> EmailMessage:
    subject, body = json.loads(key_cipher().decrypt(email.sealed))
    if "=?" in subject:  # A mail program would decode that, unless it is itself encoded.
        subject = " ".join(Header(subject, "utf-8").encode().split())
    name, sender = parseaddr(settings.DEFAULT_FROM_EMAIL)
    headers = {"Message-ID": f"<{email.pk}@{sender.partition('@')[2]}>", "Auto-Submitted": "auto-generated"}
    signed = settings.DEFAULT_FROM_EMAIL if name else f"Revision Workbench <{sender}>"
    return EmailMessage(subject, body, signed, [email.address], headers=headers)


def _fault(error: Exception) -> tuple[str, bool]:
    """In words, and whether trying again is of no use. What an operator can mend is tried again."""
    if isinstance(error, InvalidToken):
        return "It was written under another secret key.", True
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, said = next(iter(error.recipients.values()))
        return f"The mail server refused the address ({code}): {_said(said)}", code >= 500 and code != 530
    if isinstance(error, smtplib.SMTPResponseException):
        is_final = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        return f"The mail server answered {error.smtp_code}: {_said(error.smtp_error)}", is_final
    return f"The mail server couldn't be used ({type(error).__name__}): {_said(str(error))}", False


def _said(answer: bytes | str) -> str:
    return clipped(UNSTORABLE.sub("", answer.decode(errors="replace") if isinstance(answer, bytes) else answer), 200)
