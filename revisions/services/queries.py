"""A person's answer to a query: that is what I meant, or give me mine back."""

from typing import Literal

from revisions.engine.base.phrasing import quoted
from revisions.engine.base.refusals import Conflict, Invalid, NotFound
from revisions.engine.base.values import valid_text
from revisions.engine.evaluation.audit import Query
from revisions.engine.evaluation.comparison import Comparison
from revisions.engine.text.diff import hunks, leaving
from revisions.engine.text.edits import apply_edits
from revisions.engine.text.places import located
from revisions.models import Activity, Document, User, Version
from revisions.queries.documents import parents_of, version_of
from revisions.queries.history import ancestry
from revisions.queries.review import comparisons_of, current_comparison
from revisions.queries.runs import refuse_while_running
from revisions.services.activity import record_on
from revisions.services.candidates import check, store
from revisions.services.manager import managing
from revisions.services.restating import restate

Answer = Literal["confirm", "restore", "reopen"]


def answer_query(
    document: Document, *, author: User, version: int, query: str, answer: Answer, expected_state: int | None = None
) -> Version:
    """Returns the version that has the answer: the same one or, for `restore`, a new candidate."""
    asked = version_of(document, version)
    if answer == "restore":
        return _restore(document, author, asked, query, expected_state)
    with managing(document):
        document.manager.position.expect(expected_state)
        refuse_while_running(document)
        confirms = answer == "confirm"
        comparison, found = _query(document, version, query, "open" if confirms else "confirmed")
        now = (
            {"status": "confirmed", "answered_by": author.username}
            if confirms
            else {"status": "open", "answered_by": ""}
        )
        answered = found.model_copy(update=now)
        queries = [answered if other == found else other for other in comparison.queries]
        restate(document, version, against=comparison.against, queries=queries)
        deed = f"confirmed a change in v{version}" if confirms else f"reopened a query on v{version}"
        record_on(document, author, deed, found.question, Activity.Kind.DECISION)
    return asked


def _restore(document: Document, author: User, asked: Version, id: str, expected_state: int | None) -> Version:
    comparison, query = _query(document, asked.number, id, "open")
    baseline = version_of(document, comparison.against)
    own = document.versions.filter(by_person=True, number__in=list(ancestry(parents_of(document), asked.number))[1:])
    quoted_from = (one for one in own.order_by("-number").iterator() if query.old and query.old in one.text)
    text = valid_text(restored(query, next(quoted_from, baseline).text, asked.text), "text")
    if text == asked.text:
        raise Invalid("There are no words of yours to put back there. Edit the text by hand instead.")
    if text == baseline.text:
        raise Invalid(f"That is the only change, so this would be v{baseline.number} itself. Reject v{asked.number}.")
    checked = check(document, asked, text, "picked", undone=id)
    with managing(document):
        document.manager.position.expect(expected_state)
        refuse_while_running(document)
        summary = f"v{asked.number} with one change undone{f': {quoted(query.new, 40)}' if query.new else ''}"
        return store(document, checked, author, summary, "answered a query with v{}", picked=True)


def restored(query: Query, old: str, new: str) -> str:
    """By the query's own replacement or, if it has none, by leaving the changes at its words."""
    if edit := query.repair_of(new):
        return apply_edits(new, [edit])
    found, was, now = hunks(old, new), located(query.old, old), query.place_in(new)
    left = {hunk.change for hunk in found if (now and now.overlaps(hunk.new)) or (was and was.overlaps(hunk.old))}
    return apply_edits(old, leaving(new, found, left))


def _query(document: Document, version: int, id: str, status: str) -> tuple[Comparison, Query]:
    rows = comparisons_of(document, version)
    # The page may show one with an earlier baseline.
    row = current_comparison(document, version, among=rows) or (
        current_comparison(document, version, rows[-1].against, among=rows) if rows else None
    )
    query = next((query for query in row.value.queries if query.id == id), None) if row else None
    if not (row and query):
        raise NotFound(f"v{version} has no such query. It may have been compared again since you looked.")
    if query.status != status:
        why = "has been answered already" if status == "open" else "isn't one that a person has confirmed"
        raise Conflict(f"That query {why}.", code="answered")
    return row.value, query
