"""What a person does with versions: decide on them, or write one."""

from revisions.engine import prose
from revisions.engine.brief import Brief
from revisions.engine.brief import Version as VersionValue
from revisions.engine.comparison import conclude, measure
from revisions.engine.critique import Critique, Result, in_order, run_checks
from revisions.engine.manager import Action
from revisions.engine.phrasing import counted
from revisions.engine.refusals import Conflict, Invalid
from revisions.engine.values import valid_remark, valid_text
from revisions.models import Activity, Decision, Document, Note, Run, User, Version
from revisions.queries.documents import brief_of, version_of
from revisions.queries.review import comparisons_of, former_baselines
from revisions.queries.runs import improving_runs
from revisions.services.activity import record_on
from revisions.services.manager import managing, move
from revisions.services.notes import add_note
from revisions.services.results import add_comparison, add_critique, add_version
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
        move(document, before.decided(action, version, former_baselines(document)))
        end_runs(improving_runs(document), Run.Status.CANCELLED, "decision")
        if action == "accept":
            document.notes.filter(status=Note.Status.OPEN, number__in=chosen.notes).update(status=Note.Status.MET)
        if action == "reject" and reason:
            add_note(document, author=author, text=reason, rejected=version)
        advice = comparisons_of(document, version).filter(edition=document.edition, against=before.baseline or 0).last()
        decision = Decision.objects.create(
            document=document,
            action=action,
            version=version,
            reason=reason,
            state=before.state,
            recommendation=advice.recommendation if advice else "",
            author=author,
            automatic=automatic,
        )
        deed = f"let a run accept v{version}" if automatic else decision.deed
        against = {"accept": "reject", "reject": "accept"}.get(action) == decision.recommendation
        record_on(document, author, deed + " against the advice" * against, reason, Activity.Kind.DECISION)
        return decision


def write_version(
    document: Document, *, author: User | None, text: str, parent: int | None, expected_state: int | None = None
) -> Version:
    """A person's own text: the first becomes the baseline, any other the candidate. Code checks it at once."""
    valid_text(text, "text")
    # Checks can be slow on a long text, so they run before the document is locked.
    brief, baseline = brief_of(document, parent), document.manager.baseline
    if parent is None and baseline is None:
        return add_own_draft(document, author=author, text=text, checked=run_checks(brief.rubric.criteria, text, text))
    if parent is None or baseline is None:
        raise Invalid("Say which version this one was made from, as `parent`.")
    source = version_of(document, parent)
    if source.text == text:
        raise Invalid(f"The text is the same as v{parent}, so there is nothing to save.")
    # Its own corrections don't count yet, so that a figure changed by a slip of the hand is caught.
    changes = [change for change in brief.fact_changes(source.text, text) if change.new]
    brief = brief.model_copy(update={"typed_facts": brief.with_hand_edits(changes).typed_facts})
    critique = _by_code(brief, run_checks(brief.rubric.criteria, text, brief.original))
    measured = measure(brief, version_of(document, baseline).value, VersionValue(number=0, text=text, by_person=True))
    summary = f"edited by hand, {counted(prose.word_count(text), 'words')}"

    with managing(document):
        position = document.manager.position
        position.expect(expected_state)
        if twin := document.versions.filter(number=position.candidate or 0, parent=source, text=text).first():
            return twin
        end_runs(improving_runs(document), Run.Status.CANCELLED, "hand_edit")
        origin = {"parent": source, "notes": source.notes, "fact_changes": [change.model_dump() for change in changes]}
        version = add_version(document, text=text, by_person=True, author=author, summary=summary, **origin)
        move(document, position.offered(version.number))
        add_critique(version, brief, critique)
        add_comparison(version, brief, conclude(brief, baseline, measured, critique))
        record_on(document, author, f"wrote v{version.number} by hand")
        return version


def add_own_draft(document: Document, *, author: User | None, text: str, checked: list[Result]) -> Version:
    summary = f"own draft, {counted(prose.word_count(text), 'words')}"
    with managing(document):
        if document.manager.baseline:
            raise Conflict(f"The document got its first version meanwhile. {document.manager.position.in_words}")
        end_runs(improving_runs(document), Run.Status.CANCELLED, "hand_edit")
        version = add_version(document, text=text, by_person=True, author=author, summary=summary)
        brief = brief_of(document, version.number)
        add_critique(version, brief, _by_code(brief, checked))
        record_on(document, author, f"wrote v{version.number} by hand")
        return version


def _by_code(brief: Brief, checked: list[Result]) -> Critique:
    return Critique(edition=brief.edition, results=in_order(brief.criteria, checked, "The critic hasn't been asked."))
