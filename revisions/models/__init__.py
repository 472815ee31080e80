from revisions.models.accounts import Invitation, Membership, Receipt, Token, User, Workspace
from revisions.models.activity import Activity
from revisions.models.connections import Assignment, Connection, JudgeTest
from revisions.models.documents import Document, Edition, Lock, Note, Version
from revisions.models.preferences import Preference
from revisions.models.review import Comparison, Critique, Decision, Dismissal, Finding, Manager
from revisions.models.rubrics import Rubric, RubricEdition
from revisions.models.runs import Call, Run, Scratch, Slot, Step, Worker

__all__ = [
    "Activity",
    "Assignment",
    "Call",
    "Comparison",
    "Connection",
    "Critique",
    "Decision",
    "Dismissal",
    "Document",
    "Edition",
    "Finding",
    "Invitation",
    "JudgeTest",
    "Lock",
    "Manager",
    "Membership",
    "Note",
    "Preference",
    "Receipt",
    "Rubric",
    "RubricEdition",
    "Run",
    "Scratch",
    "Slot",
    "Step",
    "Token",
    "User",
    "Version",
    "Worker",
    "Workspace",
]
