"""Keeps count of where each preference was used, and whether it was followed. Callers hold the document."""

from collections.abc import Sequence

from revisions.engine.briefs.brief import PREFERENCES_KEY
from revisions.engine.evaluation.breaches import blamed
from revisions.engine.evaluation.critique import Critique
from revisions.engine.preferences import taste
from revisions.engine.preferences.reading import breaches
from revisions.models import Preference, Use, Version


def note_uses(version: Version, given: Sequence[taste.Preference]) -> None:
    if given and not version.by_checker:
        left = {str(id) for id in Preference.objects.filter(pk__in=[p.id for p in given]).values_list("pk", flat=True)}
        Use.objects.bulk_create(
            Use(preference_id=p.id, version=version, text=p.text, breached=breaches(p.text, version.text))
            for p in given
            if p.id in left
        )


def note_the_critics_verdict(version: Version, critique: Critique) -> None:
    """So that the preferences' page and the version's own never disagree."""
    if not (verdict := critique.result(PREFERENCES_KEY)) or verdict.status == "unknown":
        return
    untold = version.uses.filter(breached=None)
    if verdict.status == "pass":
        # A critic that was never given a private preference can't clear it of what code has found.
        persons_word = verdict.overruled_by or any(finding.dismissed for finding in verdict.findings)
        uses = version.uses.exclude(breached=False)
        cleared = [use.pk for use in uses if persons_word or not (use.breached and breaches(use.text, version.text))]
        uses.filter(pk__in=cleared).update(breached=False)
    else:
        untold.filter(text__in=blamed(list(version.uses.values_list("text", flat=True)), verdict)).update(breached=True)
