from datetime import datetime
from operator import not_
from typing import Literal
from uuid import UUID

from ninja import Body, Query, Router, Status
from pydantic import Field

from revisions.api.access import Request, document_for
from revisions.api.paging import Page, Window
from revisions.api.schemas import In, Out, RubricOut, RunOut, rubric_out, run_out
from revisions.engine.base.refusals import Invalid
from revisions.engine.preferences.reading import Relation
from revisions.engine.preferences.taste import Scope, Taste
from revisions.models import Document, Example, Preference, Proposal
from revisions.queries import preferences as queries
from revisions.queries.connections import choices, least_context
from revisions.queries.documents import brief_of
from revisions.queries.lookup import one
from revisions.queries.reports import Report
from revisions.queries.rubrics import saved_rubrics
from revisions.services import preferences, proposals
from revisions.services.enforcing import MOST_OFFERED, Enforcement, enforce

router = Router(tags=["preferences"], by_alias=True)


class Scoped(In):
    scope: Scope | None = None
    rubric_id: str | None = None
    document_id: str | None = None

    def owner(self, request: Request) -> preferences.Owner | None:
        """An id alone says what the scope is."""
        ids = {name: id for name, id in (("rubric", self.rubric_id), ("document", self.document_id)) if id is not None}
        scope = self.scope or "".join(ids)
        if list(ids) != ([scope] if scope in ("rubric", "document") else []):
            raise Invalid(
                "Give `rubric_id` with the scope `rubric`, `document_id` with `document`, and otherwise neither."
            )
        return queries.owner_named(request.auth, scope, ids.get(scope)) if scope else None


class NewPreference(Scoped):
    text: str
    enabled: bool = True


class PreferenceChange(Scoped):
    text: str | None = None
    enabled: bool | None = None


class Approval(Scoped):
    text: str = ""


class Promotion(In):
    rubric_id: str | None = None
    share: bool = Field(default=False, exclude_if=not_, description="Lets everyone read a preference that was private.")
    document_ids: list[str] = Field(
        default=[], exclude_if=not_, max_length=MOST_OFFERED, description="They gain it at once."
    )


class NewExample(In):
    document_id: str
    version: int


class ClashOut(Out):
    preference: UUID
    relation: Relation
    wins: bool | None


class PreferenceOut(Out):
    id: UUID
    text: str
    enabled: bool
    scope: Scope
    rubric_id: UUID | None
    document_id: UUID | None
    used: int
    breached: int
    clashes: list[ClashOut] = []


class UseOut(Out):
    document_id: UUID
    version: int
    breached: bool | None
    created_at: datetime


class ClueOut(Out):
    document_id: UUID
    version: int
    kind: Literal["edit", "left", "reason"]
    old: str
    new: str


class ProposalOut(Out):
    id: UUID
    text: str
    model: str | None
    clues: list[ClueOut]


class ExampleOut(Out):
    id: UUID
    document_id: UUID
    version: int


_NO_APPROVAL, _NO_PROMOTION = Approval(), Promotion()


def _preference(request: Request, id: str | UUID) -> Preference:
    return one(queries.preferences_of(request.auth), id)


def _presented(request: Request) -> dict[UUID, PreferenceOut]:
    rows = list(queries.preferences_of(request.auth))
    found, clashes = {row.pk: PreferenceOut.model_validate(row) for row in rows}, queries.clashes_among(rows)
    for id, out in found.items():
        out.clashes = [ClashOut(preference=c.other.pk, relation=c.relation, wins=c.wins) for c in clashes[id]]
    return found


@router.get("/preferences", response=Page[PreferenceOut])
def list_preferences(request: Request, window: Query[Window]) -> Page[PreferenceOut]:
    """The shared ones, and your own."""
    rows = list(_presented(request).values())
    return Page(items=rows[window.offset :][: window.limit], count=len(rows))


@router.post("/preferences", response={201: PreferenceOut})
def add_preference(request: Request, body: NewPreference) -> Status[PreferenceOut]:
    """It is the workspace's by default."""
    member, owner = request.auth, body.owner(request)
    made = preferences.add_preference(
        workspace=member.workspace, author=member.user, text=body.text, enabled=body.enabled, owner=owner
    )
    return Status(201, _presented(request)[made.pk])


@router.patch("/preferences/{id}", response=PreferenceOut)
def change_preference(request: Request, id: str, body: PreferenceChange) -> PreferenceOut:
    preference, owner = _preference(request, id), body.owner(request)
    preferences.change_preference(
        preference, author=request.auth.user, text=body.text, enabled=body.enabled, owner=owner
    )
    return _presented(request).get(preference.pk) or PreferenceOut.model_validate(preference)


@router.delete("/preferences/{id}", response={204: None})
def delete_preference(request: Request, id: str) -> Status[None]:
    preferences.delete_preference(_preference(request, id), author=request.auth.user)
    return Status(204, None)


@router.get("/preferences/{id}/uses", response=Page[UseOut])
def list_uses(request: Request, id: str, window: Query[Window]) -> Page[UseOut]:
    return window.of(
        queries.uses_of(_preference(request, id)),
        lambda u: UseOut(
            document_id=u.version.document_id, version=u.version.number, breached=u.breached, created_at=u.created_at
        ),
    )


@router.post("/preferences/{id}/promote", response=RubricOut)
def promote_preference(request: Request, id: str, body: Body[Promotion] = _NO_PROMOTION) -> RubricOut:
    """Makes it a check or a criterion: of this rubric, else of its own rubric or document, else of “House style”."""
    preference = _preference(request, id)
    into = one(saved_rubrics(request.auth.workspace), body.rubric_id) if body.rubric_id is not None else None
    documents = [document_for(request, id) for id in body.document_ids]
    where = enforce(Enforcement.of(preference, into), author=request.auth.user, share=body.share, documents=documents)
    return rubric_out(where.current.rubric if isinstance(where, Document) else where.current)


@router.get("/documents/{id}/taste", response=Taste)
def get_taste(request: Request, id: str) -> Taste:
    """The preferences and examples that your next run on it would be given, and those left out."""
    document = document_for(request, id)
    brief = brief_of(document, document.manager.baseline)
    return queries.taste_for(document, request.auth.user, brief, least_context(choices()))


def _proposal_out(proposal: Proposal) -> ProposalOut:
    clues = [ClueOut.model_validate(clue) for clue in proposal.clues.all()]
    return ProposalOut(id=proposal.pk, text=proposal.text, model=proposal.model or None, clues=clues)


def _proposal(request: Request, id: str) -> Proposal:
    return one(request.auth.workspace.proposals.filter(person=request.auth.user), id)


@router.get("/proposals", response=Page[ProposalOut])
def list_proposals(request: Request, window: Query[Window]) -> Page[ProposalOut]:
    """The preferences that your own edits suggest, and that wait for your answer."""
    return window.of(queries.proposals_of(request.auth), _proposal_out)


@router.post("/proposals", response={201: RunOut})
def look_through_edits(request: Request) -> Status[RunOut]:
    """Has a model word what code couldn't."""
    return Status(201, run_out(Report(proposals.start_looking(request.auth))))


@router.post("/proposals/{id}/approve", response={201: PreferenceOut})
def approve_proposal(request: Request, id: str, body: Body[Approval] = _NO_APPROVAL) -> Status[PreferenceOut]:
    """It is your own by default."""
    made = proposals.approve(_proposal(request, id), by=request.auth, text=body.text, owner=body.owner(request))
    return Status(201, _presented(request)[made.pk])


@router.post("/proposals/{id}/decline", response={204: None})
def decline_proposal(request: Request, id: str) -> Status[None]:
    proposals.decline(_proposal(request, id))
    return Status(204, None)


def _example_out(example: Example) -> ExampleOut:
    return ExampleOut(id=example.pk, document_id=example.version.document_id, version=example.version.number)


@router.get("/examples", response=Page[ExampleOut])
def list_examples(request: Request, window: Query[Window]) -> Page[ExampleOut]:
    return window.of(queries.examples_of(request.auth.workspace).defer("version__text"), _example_out)


@router.post("/examples", response={201: ExampleOut})
def keep_example(request: Request, body: NewExample) -> Status[ExampleOut]:
    document = document_for(request, body.document_id)
    return Status(201, _example_out(preferences.keep_example(document, author=request.auth.user, number=body.version)))


@router.delete("/examples/{id}", response={204: None})
def remove_example(request: Request, id: str) -> Status[None]:
    preferences.remove_example(one(queries.examples_of(request.auth.workspace), id), author=request.auth.user)
    return Status(204, None)
