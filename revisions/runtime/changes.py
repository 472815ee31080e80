"""Carries out the writes that a flow asks for."""

from contextlib import AbstractContextManager

from revisions.engine.brief import Brief
from revisions.engine.ports import AddComparison, AddCritique, AddVersion, Change, Finish, LogOutcome
from revisions.models import Document, Run, Scratch, Version
from revisions.queries.documents import version_of
from revisions.services.manager import managing, move, touching
from revisions.services.results import add_comparison, add_critique, add_version
from revisions.services.review import decide
from revisions.services.runs import end_runs


class Changes:
    def __init__(self, run: Run, brief: Brief) -> None:
        assert run.document
        self._run, self._document, self._brief = run, run.document, brief
        self._versions: dict[int, Version] = {}

    def lock_for(self, change: Change) -> AbstractContextManager[None]:
        """While a lease holds, only that run can move the manager, and only with its first version or its end."""
        moves = isinstance(change, Finish) or (isinstance(change, AddVersion) and not change.parent)
        return managing(self._document) if moves else touching(self._document)

    def apply(self, change: Change) -> int:
        """The caller holds the lock and the lease."""
        match change:
            case AddVersion():
                return self._add_version(change)
            case AddCritique():
                add_critique(self._version(change.version), self._brief, change.critique)
            case AddComparison():
                add_comparison(self._version(change.version), self._brief, change.comparison)
            case LogOutcome():
                outcome = change.model_dump(include={"summary", "set_aside"})
                self._document.versions.filter(number=change.version).update(**outcome)
            case Finish():
                self._finish(self._document, change)
                return change.offer or 0
        return change.version

    def _version(self, number: int) -> Version:
        return self._versions.get(number) or version_of(self._document, number)

    def _add_version(self, change: AddVersion) -> int:
        version = add_version(
            self._document,
            text=change.text,
            parent=self._version(change.parent) if change.parent else None,
            by_person=False,
            model=change.model,
            run=self._run,
            summary=change.summary,
            preferences=list(self._brief.preferences),
            notes=list(change.notes),
            edits=[edit.model_dump() for edit in change.edits],
        )
        self._versions[version.number] = version
        Scratch.objects.filter(run=self._run).delete()
        if not change.parent:
            Run.objects.filter(pk=self._run.pk).update(state=self._document.manager.state)
        return version.number

    def _finish(self, document: Document, change: Finish) -> None:
        end_runs(Run.objects.filter(pk=self._run.pk), Run.Status.DONE, change.stop_reason)
        if change.offer:
            move(document, document.manager.position.offered(change.offer))
            if change.accept:
                reason, author = "Recommended, with every check passing.", self._run.author
                decide(document, author=author, action="accept", version=change.offer, reason=reason, automatic=True)
