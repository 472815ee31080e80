"""Does a request at most once for a key."""

from collections.abc import Callable

from django.db import transaction

from revisions.engine.refusals import Invalid
from revisions.models import Membership, Receipt
from revisions.services.locks import allow_pauses, exclusively


def at_most_once(
    member: Membership, *, key: str, path: str, request: str, work: Callable[[], tuple[int, str]]
) -> tuple[Receipt, bool]:
    """The receipt, and whether it is an earlier one. It commits with the work, so a crash leaves both or neither."""
    with exclusively("receipt", member.pk, key):
        if earlier := member.receipts.filter(key=key).first():
            if earlier.request != request:
                message = "This Idempotency-Key was used for a different request. Give each request its own."
                raise Invalid(message, code="key_reused")
            return earlier, True
        allow_pauses()
        status, answer = work()
        receipt = Receipt(membership=member, key=key, path=path, request=request, status=status, answer=answer)
        if status < 300:
            receipt.save(force_insert=True)
        else:
            transaction.set_rollback(True)
        return receipt, False
