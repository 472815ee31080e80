"""Carries out the writes that a flow asks for."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import Protocol

from django.db import transaction

from revisions.engine.base.values import Value
from revisions.engine.flows.answer import Answer
from revisions.engine.flows.propose import Proposed, Unread
from revisions.engine.flows.try_judge import Trial
from revisions.engine.ports import (
    AddClaim,
    AddComparison,
    AddCritique,
    AddVersion,
    Change,
    Conclude,
    Delivered,
    Finish,
    Gate,
    LogOutcome,
    NoteExcerpts,
    Page,
    RecordTrust,
    Role,
)
from revisions.engine.revision.job import Job
from revisions.models import Document, Message, Run, Scratch, Version, Workspace
from revisions.queries.approvals import approvals_of
from revisions.queries.blockers import blockers_of
from revisions.queries.connections import Choice, choices
from revisions.queries.documents import basis_of, version_of
from revisions.queries.runs import LIMITS
from revisions.services import news
from revisions.services.asking import note_answer
from revisions.services.judges import finish_test, withdraw_advice
from revisions.services.manager import managing, move, touching
from revisions.services.notes import end_proofreading
from revisions.services.proposals import finish_looking
from revisions.services.publishing import note_delivery, pass_gate
from revisions.services.results import add_comparison, add_critique, add_version
from revisions.services.review import decide
from revisions.services.runs import end_runs
from revisions.services.sources import add_claim, finish_reading, note_excerpts
from revisions.services.uses import note_the_critics_verdict, note_uses


class Changes(Protocol):
    def lock_for(self, change: Change) -> AbstractContextManager[None]: ...

    def apply(self, change: Change) -> int:
        """The caller holds the lock and the lease."""


class TrialChanges:
    def __init__(self, run: Run, trial: Trial) -> None:
        self._run, self._role = run, trial.role

    def lock_for(self, change: Change) -> AbstractContextManager[None]:
        return transaction.atomic()

    def apply(self, change: Change) -> int:
        assert isinstance(change, RecordTrust)
        finish_test(self._run, self._role, change.trust)
        return 0


class OutcomeChanges:
    """For a flow that only finds something out."""

    def __init__(self, run: Run, inputs: Value) -> None:
        self._run, self._inputs = run, inputs

    def lock_for(self, change: Change) -> AbstractContextManager[None]:
        return transaction.atomic()

    def apply(self, change: Change) -> int:
        assert isinstance(change, Conclude)
        if isinstance(self._inputs, Unread):
            finish_looking(self._run, self._inputs, Proposed.model_validate(change.outcome))
        (this := Run.objects.filter(pk=self._run.pk)).update(outcome=change.outcome)
        end_runs(this, Run.Status.DONE, "answered")
        return 0


class AnswerChanges(OutcomeChanges):
    def lock_for(self, change: Change) -> AbstractContextManager[None]:
        assert self._run.document
        return touching(self._run.document)

    def apply(self, change: Change) -> int:
        assert isinstance(change, Conclude)
        note_answer(self._run, Answer.model_validate(change.outcome))
        return super().apply(change)


class _OnADocument:
    def __init__(self, run: Run, inputs: Value) -> None:
        assert run.document
        self._run, self._document = run, run.document

    def lock_for(self, change: Change) -> AbstractContextManager[None]:
        return managing(self._document)


class SourceChanges(_OnADocument):
    def apply(self, change: Change) -> int:
        assert isinstance(change, Conclude)
        finish_reading(self._run, Page.model_validate(change.outcome))
        end_runs(Run.objects.filter(pk=self._run.pk), Run.Status.DONE, "answered")
        return 0


class PublicationChanges(_OnADocument):
    def apply(self, change: Change) -> int:
        if isinstance(change, Gate):
            return int(pass_gate(self._run, self._document, change))
        assert isinstance(change, Delivered)
        note_delivery(self._run, change)
        return 0


class DocumentChanges:
    def __init__(self, run: Run, job: Job) -> None:
        assert run.document
        self._run, self._document, self._preferences = run, run.document, job.taste.preferences
        self._brief, self._basis = job.brief, basis_of(job.brief)
        self._versions: dict[int, Version] = {}

    def lock_for(self, change: Change) -> AbstractContextManager[None]:
        """While a lease holds, only that run can move the manager, and only with its first version or its end."""
        moves = isinstance(change, Finish) or (isinstance(change, AddVersion) and not change.parent)
        return managing(self._document) if moves else touching(self._document)

    def apply(self, change: Change) -> int:
        assert not isinstance(change, RecordTrust | Conclude | Gate | Delivered)
        match change:
            case AddVersion():
                return self._add_version(change)
            case AddCritique():
                add_critique(
                    version := self._version(change.version),
                    self._basis,
                    change.critique,
                    server=self._server("critic", change.critique.model),
                )
                note_the_critics_verdict(version, change.critique)
            case AddComparison():
                add_comparison(
                    self._version(change.version),
                    self._basis,
                    change.comparison,
                    server=self._server("judge", change.comparison.model),
                )
            case LogOutcome():
                outcome = change.model_dump(include={"summary", "set_aside"})
                self._document.versions.filter(number=change.version).update(**outcome)
            case AddClaim():
                add_claim(self._document, change)
            case NoteExcerpts():
                note_excerpts(self._document, change.passages)
                return 0
            case Finish():
                self._finish(self._document, change)
                return change.offer or 0
        return change.version

    @cached_property
    def _choices(self) -> dict[Role, Choice]:
        return choices()

    def _server(self, role: Role, model: str) -> str:
        choice = self._choices.get(role)
        return choice.server if choice and choice.model == model else ""

    def _version(self, number: int) -> Version:
        if number not in self._versions:
            self._versions[number] = version_of(self._document, number)
        return self._versions[number]

    def _add_version(self, change: AddVersion) -> int:
        version = add_version(
            self._document,
            text=change.text,
            parent=self._version(change.parent) if change.parent else None,
            by_person=False,
            model=change.model,
            run=self._run,
            summary=change.summary,
            set_aside=change.set_aside,
            unsourced=self._brief.makes_something_up(change.text),
            preferences=[preference.in_public for preference in self._preferences],
            notes=list(change.notes),
            edits=[edit.model_dump() for edit in change.edits],
        )
        self._versions[version.number] = version
        note_uses(version, self._preferences)
        Scratch.objects.filter(run=self._run).delete()
        if not change.parent:
            Run.objects.filter(pk=self._run.pk).update(state=self._document.manager.state)
        return version.number

    def _finish(self, document: Document, change: Finish) -> None:
        end_runs(Run.objects.filter(pk=self._run.pk), Run.Status.DONE, change.stop_reason)
        news.run_ended(self._run, f"has ended, and offers v{change.offer}" if change.offer else "has ended")
        if change.offer:
            move(document, document.manager.position.offered(change.offer))
            Run.objects.filter(pk=self._run.pk).update(state=document.manager.state)  # It may go on from here.
            Message.objects.filter(run=self._run).exclude(version=change.offer).update(made=change.offer)
            # The judge may have been found out while this run was under way.
            withdrawn = withdraw_advice(document)
            may = change.accept and not approvals_of(document, change.offer).lacking_for(Workspace.Gated.ACCEPTING)
            if may and not withdrawn and not blockers_of(document, change.offer):
                reason, author = "Recommended, with every check passing.", self._run.author
                decide(document, author=author, action="accept", version=change.offer, reason=reason, automatic=True)
        elif not document.manager.candidate and change.stop_reason not in LIMITS:
            end_proofreading(document)
