from revisions.models.accounts import Invitation, Membership, Receipt, Token, User, Workspace
from revisions.models.activity import Activity
from revisions.models.batches import Batch, BatchRow
from revisions.models.connections import Assignment, Connection, JudgeTest
from revisions.models.documents import Document, Edition, Lock, Note, Version
from revisions.models.preferences import Clue, Example, Preference, Proposal, Use
from revisions.models.review import Comparison, Critique, Decision, Dismissal, Finding, Manager
from revisions.models.rubrics import Rubric, RubricEdition
from revisions.models.runs import Call, Run, Scratch, Slot, Step, Worker

__all__ = [
    "Activity",
    "Assignment",
    "Batch",
    "BatchRow",
    "Call",
    "Clue",
    "Comparison",
    "Connection",
    "Critique",
    "Decision",
    "Dismissal",
    "Document",
    "Edition",
    "Example",
    "Finding",
    "Invitation",
    "JudgeTest",
    "Lock",
    "Manager",
    "Membership",
    "Note",
    "Preference",
    "Proposal",
    "Receipt",
    "Rubric",
    "RubricEdition",
    "Run",
    "Scratch",
    "Slot",
    "Step",
    "Token",
    "Use",
    "User",
    "Version",
    "Worker",
    "Workspace",
]
