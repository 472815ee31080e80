"""What calls have shown of a model on its server: how to speak to it, and how fast it is."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from revisions.llm import builtin
from revisions.llm.chat import Speed
from revisions.llm.presets import BUILTIN, PRESETS, preset_for
from revisions.llm.profile import Profile
from revisions.models import Call, Learnt
from revisions.models.prepared import fetch, first
from revisions.queries.connections import Choice

# Services change, and what one refused is worth another try after this.
LASTS = timedelta(days=7)
_CALLS_TIMED, _FEWEST_TOKENS = 40, 200


def starting_profile(choice: Choice) -> Profile:
    """By the address where that tells, since a person may have typed a service's under another's name."""
    guess = preset_for(choice.connection.base_url)
    preset = PRESETS.get(choice.connection.preset if guess == "other" else guess)
    return Profile(may_cut_prompts=False) if choice.server == BUILTIN or not preset else preset.profile


def _row(choice: Choice) -> Learnt | None:
    return first(lambda server, model: Learnt.objects.filter(server=server, model=model), choice.server, choice.model)


def profile_of(choice: Choice) -> Profile:
    row = _row(choice)
    return starting_profile(choice).changed(**(row.flags if row and row.learnt_at > timezone.now() - LASTS else {}))


def speed_of(choice: Choice) -> Speed | None:
    """From its latest calls; before there are any, as it was measured when it was set up."""
    latest = fetch(
        lambda: Call.objects.order_by("-created_at").values_list(
            "model", "input_tokens", "cached_tokens", "output_tokens", "reading_seconds", "seconds"
        )[:_CALLS_TIMED]
    )
    timed = [call[1:] for call in latest if call[0] == choice.model and call[4]]
    sent, cached, written, reading, seconds = map(sum, zip(*timed, strict=True)) if timed else (0,) * 5
    if min(sent - cached, written) >= _FEWEST_TOKENS and seconds > reading:
        return Speed(read=(sent - cached) / reading, written=written / (seconds - reading))
    if choice.server == BUILTIN:
        status = builtin.status(settings.DATA_DIR)
        return status.speed if status.model == choice.model else None
    return Speed.model_validate(row.speed) if (row := _row(choice)) and row.speed else None
