"""What a person does with versions: decide on them, or write one."""

from revisions.engine import prose
from revisions.engine.brief import Brief
from revisions.engine.brief import Version as VersionValue
from revisions.engine.comparison import conclude, measure
from revisions.engine.critique import Critique, in_order, run_checks
from revisions.engine.manager import Action
from revisions.engine.phrasing import counted
from revisions.engine.refusals import Conflict, Invalid
from revisions.engine.values import valid_remark, valid_text
from revisions.models import Decision, Document, Note, Run, User, Version
from revisions.queries.documents import brief_of, version_of
from revisions.queries.review import comparisons_of, former_baselines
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
        end_runs(document.runs.all(), Run.Status.CANCELLED, "decision")
        if action == "accept":
            document.notes.filter(status=Note.Status.OPEN, number__in=chosen.notes).update(status=Note.Status.MET)
        if action == "reject" and reason:
            add_note(document, author=author, text=reason, rejected=version)
        advice = comparisons_of(document, version).filter(edition=document.edition, against=before.baseline or 0).last()
        return Decision.objects.create(
            document=document,
            action=action,
            version=version,
            reason=reason,
            state=before.state,
            recommendation=advice.recommendation if advice else "",
            author=author,
            automatic=automatic,
        )


def write_version(
    document: Document, *, author: User | None, text: str, parent: int | None, expected_state: int | None = None
) -> Version:
    """A person's own text: the first becomes the baseline, any other the candidate. Code checks it at once."""
    valid_text(text, "text")
    # Checks can be slow on a long text, so they run before the document is locked.
    seen, brief = document.manager.position, brief_of(document)
    source = version_of(document, parent) if parent is not None else None
    if source is None and seen.baseline:
        raise Invalid("Say which version this one was made from, as `parent`.")
    if source and source.text == text:
        raise Invalid(f"The text is the same as v{source.number}, so there is nothing to save.")
    typed = (
        [c.new for c in brief.fact_changes(source.text, text) if c.new and c.kind != "placeholder"] if source else []
    )
    brief = brief.model_copy(update={"typed_facts": (*brief.typed_facts, *typed)} if source else {"own_draft": text})
    critique, measured = _checked(brief, text), None
    if seen.baseline:
        new = VersionValue(number=0, text=text, by_person=True)
        measured = measure(brief, version_of(document, seen.baseline).value, new)

    with managing(document):
        position = document.manager.position
        position.expect(expected_state)
        if source and (
            twin := document.versions.filter(number=position.candidate or 0, parent=source, text=text).first()
        ):
            return twin
        if not source and position.baseline:
            raise Conflict(f"The document got its first version meanwhile. {position.in_words}")
        end_runs(document.runs.all(), Run.Status.CANCELLED, "hand_edit")
        summary = f"{'edited by hand' if source else 'your draft'}, {counted(prose.word_count(text), 'words')}"
        origin = {"parent": source, "notes": source.notes if source else [], "typed_facts": typed}
        version = add_version(document, text=text, by_person=True, author=author, summary=summary, **origin)
        move(document, document.manager.position.offered(version.number))
        add_critique(version, brief, critique)
        if measured and seen.baseline:
            add_comparison(version, brief, conclude(brief, seen.baseline, measured, critique))
        return version


def _checked(brief: Brief, text: str) -> Critique:
    results = run_checks(brief.rubric.criteria, text, brief.original)
    return Critique(edition=brief.edition, results=in_order(brief.criteria, results, "The critic hasn't been asked."))
