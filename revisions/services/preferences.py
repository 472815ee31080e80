from django.db import transaction

from revisions.engine.values import valid_remark
from revisions.models import Preference, User, Workspace


@transaction.atomic
def add_preference(*, workspace: Workspace, author: User | None, text: str, enabled: bool = True) -> Preference:
    """Adding the same words again gives the preference that is already there."""
    text = valid_remark(text, "preference")
    if known := workspace.preferences.filter(text=text).first():
        return change_preference(known, enabled=enabled)
    return Preference.objects.create(workspace=workspace, author=author, text=text, enabled=enabled)


def change_preference(preference: Preference, *, text: str | None = None, enabled: bool | None = None) -> Preference:
    preference.text = preference.text if text is None else valid_remark(text, "preference")
    preference.enabled = preference.enabled if enabled is None else enabled
    preference.save()
    return preference


def delete_preference(preference: Preference) -> None:
    preference.delete()
