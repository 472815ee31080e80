"""Accepting, rejecting and rolling back, and undoing any of those."""

from revisions.engine.base.refusals import Conflict
from revisions.engine.base.values import valid_remark
from revisions.engine.evaluation.critique import run_checks
from revisions.engine.review.manager import Action, Position
from revisions.models import Activity, Clue, Decision, Document, Note, Run, User, Version, Workspace
from revisions.queries.approvals import open_requests, refuse_unless_approved
from revisions.queries.documents import brief_of, version_of
from revisions.queries.review import (
    current_comparison,
    displaced_by,
    former_baselines,
    is_an_offer,
    latest_critique,
    undoable_decision,
)
from revisions.queries.runs import improving_runs
from revisions.services.activity import record_on
from revisions.services.approvals import withdraw
from revisions.services.clues import note_reason
from revisions.services.manager import managing, move
from revisions.services.notes import add_note, end_proofreading
from revisions.services.results import add_critique
from revisions.services.runs import end_runs


def decide(
    document: Document,
    *,
    author: User | None,
    action: Action,
    version: int,
    reason: str = "",
    expected_state: int | None = None,
    automatic: bool = False,
) -> Decision:
    reason = valid_remark(reason, "reason", required=False)
    with managing(document):
        chosen, before = version_of(document, version), document.manager.position
        before.expect(expected_state)
        after = before.decided(action, version, former_baselines(document), offered=is_an_offer(document, chosen))
        if action != "reject":
            refuse_unless_approved(document, version, Workspace.Gated.ACCEPTING)
        else:
            withdraw(open_requests().filter(document=document, version=version))
        if displaced := displaced_by(chosen) if action == "reject" else None:
            after = after.offered(displaced)
        move(document, after)
        end_runs(improving_runs(document), Run.Status.CANCELLED, "decision")
        open_before = _open_notes(document)
        if action == "accept":
            document.notes.filter(status=Note.Status.OPEN, number__in=chosen.notes).update(status=Note.Status.MET)
            if chosen.fact_changes:
                _check_facts(document, chosen, as_of=chosen.number)
        end_proofreading(document)
        if action == "reject" and reason and not displaced:  # Or it would count against the text that comes back.
            add_note(document, author=author, text=reason, rejected=version)
            note_reason(document, author, version, reason)
        advice = current_comparison(document, version, before.baseline)
        decision = Decision.objects.create(
            document=document,
            action=action,
            version=version,
            reason=reason,
            state=before.state,
            recommendation=advice.recommendation if advice else "",
            author=author,
            automatic=automatic,
            before={
                "position": [before.baseline, before.candidate, before.last_action],
                "notes": open_before,
                "changed_notes": sorted({*open_before} ^ {*_open_notes(document)}),
                "then": document.manager.state,
            },
        )
        deed = f"let a run accept v{version}" if automatic else decision.deed
        if {"accept": "reject", "reject": "accept"}.get(action) == decision.recommendation:
            deed += " against the recommendation"
        record_on(document, author, deed, reason, Activity.Kind.DECISION)
        return decision


def undo(document: Document, *, author: User | None, decision: Decision) -> None:
    """The decision stays on record, marked as undone."""
    with managing(document):
        if undoable_decision(document) != decision:
            why = "Only the latest decision can be undone, and only until the document changes again."
            raise Conflict(f"{why} {document.manager.position.in_words}")
        assert decision.before
        baseline, candidate, last_action = decision.before["position"]
        was_accepted = document.decisions.filter(version=baseline, undone=False).exclude(action="reject")
        if baseline != document.manager.baseline and was_accepted.exists():  # Which makes it a rollback.
            refuse_unless_approved(document, baseline, Workspace.Gated.ACCEPTING)
        move(document, Position(baseline, candidate, last_action, document.manager.state + 1))
        changed = document.notes.filter(number__in=decision.before["changed_notes"])
        changed.update(status=Note.Status.WITHDRAWN)
        changed.filter(number__in=decision.before["notes"]).update(status=Note.Status.OPEN)
        decision.undone = True
        decision.save(update_fields=["undone"])
        if decision.action == "reject":
            given = {"version": decision.version, "person": decision.author_id, "new": decision.reason}
            document.clues.filter(kind=Clue.Kind.REASON, **given).delete()
        if decision.action == "accept" and (version := version_of(document, decision.version)).fact_changes:
            _check_facts(document, version, as_of=version.parent.number if version.parent else None)
        record_on(document, author, f"undid the decision that {decision.deed}", kind=Activity.Kind.DECISION)


def _open_notes(document: Document) -> list[int]:
    return list(document.notes.filter(status=Note.Status.OPEN).values_list("number", flat=True))


def _check_facts(document: Document, version: Version, *, as_of: int | None) -> None:
    """A fact changed by hand may be a slip, until the version is accepted. Then it is the fact."""
    brief = brief_of(document, as_of)
    keeping = [criterion for criterion, check in brief.checks if check.kind == "keeps_facts"]
    if keeping and (was := latest_critique(document, version.number)):
        now = was.value.with_results(run_checks(keeping, version.text, brief.original))
        if now != was.value:
            add_critique(version, was.basis, now, server=was.server)
