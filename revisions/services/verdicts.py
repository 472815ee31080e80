"""Dismissing findings and overruling verdicts. A run's inputs are frozen, so these wait for it."""

from collections.abc import Sequence
from typing import Literal, TypeVar

from revisions.engine.base.phrasing import quoted
from revisions.engine.base.refusals import Invalid, NotFound
from revisions.engine.base.values import valid_remark
from revisions.engine.evaluation.critique import Row
from revisions.engine.review.overruling import overruled_difference, overruled_result
from revisions.models import Activity, Dismissal, Document, User
from revisions.queries.documents import version_of
from revisions.queries.history import History
from revisions.queries.review import current_comparison, latest_critique
from revisions.queries.runs import refuse_while_running
from revisions.services.activity import record_on
from revisions.services.manager import managing
from revisions.services.restating import restate, restate_all

R = TypeVar("R", bound=Row)
OwnVerdict = Literal["pass", "fail", "better", "worse", "tie"]


def dismiss(document: Document, *, author: User | None, version: int, finding: str) -> Dismissal:
    """`finding` is an id from that version's ledger."""
    with managing(document):
        refuse_while_running(document)
        entry = next((e for e in History(document, version_of(document, version)).ledger if e.id == finding), None)
        if not entry:
            raise NotFound(f"v{version} has no such finding. It may have been critiqued again since you looked.")
        said = (entry.dismissal or entry.as_dismissal).model_dump()
        row, is_new = document.dismissals.get_or_create(**said, defaults={"author": author})
        if is_new:
            record_on(document, author, "dismissed a finding", _in_words(row), Activity.Kind.DECISION)
            restate_all(document, version)
        return row


def restore_finding(dismissal: Dismissal, *, author: User | None) -> None:
    document = dismissal.document
    with managing(document):
        refuse_while_running(document)
        if Dismissal.objects.filter(pk=dismissal.pk).delete()[0]:
            record_on(document, author, "restored a finding", _in_words(dismissal), Activity.Kind.DECISION)
            touched = document.versions.filter(critiques__findings__dismissed=True)
            restate_all(document, *touched.values_list("number", flat=True))


def overrule(
    document: Document,
    *,
    author: User,
    version: int,
    key: str,
    verdict: OwnVerdict,
    against: int | None = None,
    reason: str = "",
) -> None:
    """A pass or a fail replaces the critic's verdict; any other, the judge's. What they said stays on record."""
    reason, by = valid_remark(reason, "reason", required=False), author.username
    with managing(document):
        refuse_while_running(document)
        number = version_of(document, version).number
        row: Row
        if verdict == "pass" or verdict == "fail":
            critique = latest_critique(document, number)
            row = result = overruled_result(
                _judged(critique.value.results if critique else (), key), verdict, by, reason
            )
            restate(document, number, results=[result])
        else:
            against = document.manager.baseline if against is None else version_of(document, against).number
            made = current_comparison(document, number, against)
            row = difference = overruled_difference(
                _judged(made.value.results if made else (), key), verdict, by, reason
            )
            restate(document, number, against=against, differences=[difference])
        deed = f"overruled the verdict on {quoted(row.criterion, 50)} for v{number}"
        record_on(document, author, deed, row.detail, Activity.Kind.DECISION)


def _judged(rows: Sequence[R], key: str) -> R:
    if not (row := next((row for row in rows if row.key == key), None)):
        raise Invalid("There is no such verdict under the current task and criteria. Critique and compare first.")
    if row.checked:
        raise Invalid(
            f"Code checks {quoted(row.criterion, 50)}, so it can't be overruled. Change the criterion instead."
        )
    return row


def _in_words(dismissal: Dismissal) -> str:
    return f"{quoted(dismissal.quote, 200)}: {dismissal.problem}" if dismissal.quote else dismissal.problem
