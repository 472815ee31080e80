from revisions.models.accounts import Identity, Invitation, Membership, Receipt, Token, User, Workspace
from revisions.models.activity import Activity
from revisions.models.approvals import Mention, Review, ReviewRequest, Visit
from revisions.models.batches import Batch, BatchRow
from revisions.models.comments import Comment
from revisions.models.connections import Assignment, Connection, JudgeTest, Learnt
from revisions.models.conversation import Message
from revisions.models.documents import Document, Edition, Lock, Note, Version
from revisions.models.emails import Email
from revisions.models.files import Original, Template
from revisions.models.preferences import Clue, Example, Preference, Proposal, Use
from revisions.models.publishing import Delivery, Destination, Publication, Release
from revisions.models.review import Comparison, Critique, Decision, Dismissal, Finding, Manager
from revisions.models.rubrics import Rubric, RubricEdition
from revisions.models.runs import Call, Run, Scratch, Slot, Spent, Step, Worker
from revisions.models.search import SearchEntry
from revisions.models.sources import Claim, Question, Source

__all__ = [
    "Activity",
    "Assignment",
    "Batch",
    "BatchRow",
    "Call",
    "Claim",
    "Clue",
    "Comment",
    "Comparison",
    "Connection",
    "Critique",
    "Decision",
    "Delivery",
    "Destination",
    "Dismissal",
    "Document",
    "Edition",
    "Email",
    "Example",
    "Finding",
    "Identity",
    "Invitation",
    "JudgeTest",
    "Learnt",
    "Lock",
    "Manager",
    "Membership",
    "Mention",
    "Message",
    "Note",
    "Original",
    "Preference",
    "Proposal",
    "Publication",
    "Question",
    "Receipt",
    "Release",
    "Review",
    "ReviewRequest",
    "Rubric",
    "RubricEdition",
    "Run",
    "Scratch",
    "SearchEntry",
    "Slot",
    "Source",
    "Spent",
    "Step",
    "Template",
    "Token",
    "Use",
    "User",
    "Version",
    "Visit",
    "Worker",
    "Workspace",
]
