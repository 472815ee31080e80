"""Carries out the writes that a flow asks for. The caller holds the document and the lease."""

from revisions.engine.brief import Brief
from revisions.engine.ports import AddComparison, AddCritique, AddVersion, Change, Finish, LogOutcome
from revisions.models import Document, Run, Scratch
from revisions.queries.documents import version_of
from revisions.services.manager import move
from revisions.services.results import add_comparison, add_critique, add_version
from revisions.services.review import decide
from revisions.services.runs import end_runs


def apply_change(run: Run, document: Document, brief: Brief, change: Change) -> int:
    match change:
        case AddVersion():
            version = add_version(
                document,
                text=change.text,
                parent=version_of(document, change.parent) if change.parent else None,
                by_person=False,
                model=change.model,
                run=run,
                summary=change.summary,
                preferences=list(brief.preferences),
                notes=list(change.notes),
                edits=[edit.model_dump() for edit in change.edits],
            )
            Scratch.objects.filter(run=run).delete()
            Run.objects.filter(pk=run.pk).update(state=document.manager.state)
            return version.number
        case AddCritique():
            add_critique(version_of(document, change.version), brief, change.critique)
        case AddComparison():
            add_comparison(version_of(document, change.version), brief, change.comparison)
        case LogOutcome():
            document.versions.filter(number=change.version).update(summary=change.summary, set_aside=change.set_aside)
        case Finish():
            _finish(run, document, change)
            return change.offer or 0
    return change.version


def _finish(run: Run, document: Document, change: Finish) -> None:
    end_runs(Run.objects.filter(pk=run.pk), Run.Status.DONE, change.stop_reason)
    if change.offer:
        move(document, document.manager.position.offered(change.offer))
        if change.accept:
            document.manager.save()
            reason = "Recommended, with every check passing."
            decide(document, author=run.author, action="accept", version=change.offer, reason=reason, automatic=True)
