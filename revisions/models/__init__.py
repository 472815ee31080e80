from revisions.models.accounts import Membership, Token, User, Workspace
from revisions.models.connections import Assignment, Connection
from revisions.models.documents import Document, Edition, Note, Version
from revisions.models.preferences import Preference
from revisions.models.review import Comparison, Critique, Decision, Finding, Manager
from revisions.models.rubrics import Rubric, RubricEdition
from revisions.models.runs import Call, Run, Scratch, Slot, Step

__all__ = [
    "Assignment",
    "Call",
    "Comparison",
    "Connection",
    "Critique",
    "Decision",
    "Document",
    "Edition",
    "Finding",
    "Manager",
    "Membership",
    "Note",
    "Preference",
    "Rubric",
    "RubricEdition",
    "Run",
    "Scratch",
    "Slot",
    "Step",
    "Token",
    "User",
    "Version",
    "Workspace",
]
