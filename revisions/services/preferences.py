from django.db import transaction

from revisions.engine.values import valid_remark
from revisions.models import Activity, Preference, User, Workspace
from revisions.services.activity import record
from revisions.services.locks import exclusively


def add_preference(*, workspace: Workspace, author: User | None, text: str, enabled: bool = True) -> Preference:
    """Adding the same words again gives the preference that is already there."""
    text = valid_remark(text, "preference")
    with exclusively("preferences", workspace.pk):
        if known := workspace.preferences.filter(text=text).first():
            return change_preference(known, author=author, enabled=enabled)
        preference = Preference.objects.create(workspace=workspace, author=author, text=text, enabled=enabled)
        _record(preference, author, "added a preference")
        return preference


@transaction.atomic
def change_preference(
    preference: Preference, *, author: User | None, text: str | None = None, enabled: bool | None = None
) -> Preference:
    """Writes only what is given, so that it can't undo a colleague's other change, or their deletion."""
    row = Preference.objects.filter(pk=preference.pk)
    if text is not None:
        preference.text = valid_remark(text, "preference")
        if row.exclude(text=preference.text).update(text=preference.text):
            _record(preference, author, "reworded a preference")
    if enabled is not None:
        preference.enabled = enabled
        if row.exclude(enabled=enabled).update(enabled=enabled):
            _record(preference, author, f"switched a preference {'on' if enabled else 'off'}")
    return preference


@transaction.atomic
def delete_preference(preference: Preference, *, author: User | None) -> None:
    if preference.delete()[0]:
        _record(preference, author, "deleted a preference")


def _record(preference: Preference, author: User | None, deed: str) -> None:
    record(preference.workspace, author, Activity.Kind.GUIDANCE, deed, preference.text)
