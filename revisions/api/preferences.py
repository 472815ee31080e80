from uuid import UUID

from ninja import Query, Router, Status

from revisions.api.access import Request
from revisions.api.paging import Page, Window
from revisions.api.schemas import In, Out
from revisions.models import Preference
from revisions.queries.lookup import one
from revisions.services import preferences

router = Router(tags=["preferences"])


class NewPreference(In):
    text: str
    enabled: bool = True


class PreferenceChange(In):
    text: str | None = None
    enabled: bool | None = None


class PreferenceOut(Out):
    id: UUID
    text: str
    enabled: bool


@router.get("/preferences", response=Page[PreferenceOut])
def list_preferences(request: Request, window: Query[Window]) -> Page[PreferenceOut]:
    return window.of(request.auth.workspace.preferences.all(), PreferenceOut.model_validate)


@router.post("/preferences", response={201: PreferenceOut})
def add_preference(request: Request, body: NewPreference) -> Status[Preference]:
    member = request.auth
    return Status(201, preferences.add_preference(workspace=member.workspace, author=member.user, **body.model_dump()))


@router.patch("/preferences/{id}", response=PreferenceOut)
def change_preference(request: Request, id: str, body: PreferenceChange) -> Preference:
    preference = one(request.auth.workspace.preferences.all(), id)
    return preferences.change_preference(preference, author=request.auth.user, **body.model_dump())


@router.delete("/preferences/{id}", response={204: None})
def delete_preference(request: Request, id: str) -> Status[None]:
    preferences.delete_preference(one(request.auth.workspace.preferences.all(), id), author=request.auth.user)
    return Status(204, None)
