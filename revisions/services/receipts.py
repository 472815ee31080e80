"""Does a request at most once for a key."""

import json
from collections.abc import Callable

from cryptography.fernet import InvalidToken
from django.db import transaction

from revisions.engine.base.refusals import Conflict, Invalid
from revisions.models import Membership
from revisions.queries.connections import key_cipher
from revisions.services.exclusion import allow_pauses, exclusively_once_it_writes


def at_most_once(
    member: Membership, *, key: str, path: str, request: str, work: Callable[[], tuple[int, str]]
) -> tuple[int, str, bool]:
    """The status, the answer, and whether it is an earlier one. A crash leaves both work and receipt, or neither."""
    with exclusively_once_it_writes("receipt", member.pk, key):
        if not (earlier := member.receipts.filter(key=key).first()):
            allow_pauses()
            status, answer = work()
            with transaction.atomic():  # On SQLite, the same request may have been done meanwhile.
                if not (earlier := member.receipts.filter(key=key).first()) and status < 300:
                    sealed = _with_secret(path, answer, key_cipher().encrypt)
                    member.receipts.create(key=key, path=path, request=request, status=status, answer=sealed)
            if earlier or status >= 300:
                transaction.set_rollback(True)
    if not earlier:
        return status, answer, False
    if earlier.request != request:
        message = "This Idempotency-Key was used for a different request. Give each request its own."
        raise Invalid(message, code="key_reused")
    try:
        return earlier.status, _with_secret(path, earlier.answer, key_cipher().decrypt), True
    except InvalidToken:
        why = "That destination was added, but its secret can't be read, because the installation's secret key changed."
        raise Conflict(f"{why} Remove it, and add it again with a new Idempotency-Key.", code="secret_lost") from None


def _with_secret(path: str, answer: str, change: Callable[[bytes], bytes]) -> str:
    """A new destination's is stored encrypted, here as in its own row."""
    if not path.endswith("/destinations"):
        return answer
    fields = json.loads(answer)
    return json.dumps({**fields, "secret": change(fields["secret"].encode()).decode()})
