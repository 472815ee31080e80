"""What the critic and the judge have in common: judged criteria, asked about in batches."""

from collections.abc import Iterator

from revisions.engine.brief import PREFERENCES_KEY, TASK_KEY, Brief
from revisions.engine.ports import LimitReached, Prompt, Reply, Runtime
from revisions.engine.rubric import Criterion

# A call per criterion would send the text again each time; one call for all would grow with the rubric.
CRITERIA_PER_CALL = 8

NO_BUDGET = "Not asked: the run had reached a limit."
_STANDING = {TASK_KEY: "It does what the task asks.", PREFERENCES_KEY: "It follows the author's preferences."}

Batch = dict[str, Criterion]


async def ask(rt: Runtime, path: str, prompt: Prompt) -> Reply | None:
    """None means that the budget was spent."""
    try:
        return await rt.ask(path, prompt)
    except LimitReached:
        return None


def batches_of(brief: Brief) -> Iterator[Batch]:
    labels = {TASK_KEY: "does_the_task", PREFERENCES_KEY: "follows_the_preferences"}
    labelled: Batch = {}
    for criterion in brief.judged:
        label = labels.get(criterion.key, criterion.key.replace(":", "_"))
        while label in labelled:
            label += "_"
        labelled[label] = criterion
    items = list(labelled.items())
    calls = -(-len(items) // CRITERIA_PER_CALL)
    return (dict(items[n::calls]) for n in range(calls))


def wordings(brief: Brief, batch: Batch) -> dict[str, str]:
    special = _STANDING | {note.criterion.key: note.criterion.description for note in brief.notes}
    return {label: special.get(criterion.key, criterion.wording) for label, criterion in batch.items()}


def word(value: object) -> str:
    return value.strip().casefold() if isinstance(value, str) else ""
