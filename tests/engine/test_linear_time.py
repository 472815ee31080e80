"""Whatever reads a person's text takes a time in step with its length, however repetitive it is."""

import gc
import random
import time
from contextlib import suppress

import pytest

from revisions.engine.base.refusals import Refusal
from revisions.engine.briefs.brief import Brief, Version
from revisions.engine.evaluation.comparison import measure
from revisions.engine.evidence.claims import checkable
from revisions.engine.language.marks import fact_changes, marks
from revisions.engine.ports import Reply
from revisions.engine.preferences.habits import clues
from revisions.engine.prompting.replies import written_text
from revisions.engine.rubrics.checks import KINDS
from revisions.engine.rubrics.rubric import build_rubric
from revisions.engine.text import prose
from revisions.engine.text.diff import hunks
from revisions.engine.text.merging import merge
from revisions.formats.batch_table import read_batch
from revisions.formats.html_out import write_html
from revisions.formats.text_file import read_file
from revisions.views.marked_text import MarkedText

SIGNS = [*"1aAé世.,*_`[]()<>\"'-#|\\~{&@/!:$=“‘ \n\t", "\r\n", "\u0301"]
PIECES = [
    *SIGNS,
    "111,",
    "1.",
    "one ",
    "not ",
    "Aa ",
    "P.",
    "http://",
    "www.",
    "a@",
    "](",
    "- ",
    "> ",
    "```\n",
    "[^a]",
    "May ",
]
FIELDS = {
    "terms": ["a b", "1"],
    "text": "We thank you all for it.",
    "titles": ["Why"],
    "swaps": ["a -> b", "& -> and", "one ->"],
    "marks": ["commas", "colons", "exclamation marks", "square brackets", "emoji", "hashtags"],
    "paragraph": 1,
    "max": 1,
}
# A person's own pattern has a time limit instead, and the language is told from a sample.
CHECKS = [
    {"kind": kind, **{name: value for name, value in FIELDS.items() if name in check.model_fields}}
    for kind, check in KINDS.items()
    if kind not in ("matches", "language")
]
RUBRIC = build_rubric({"criteria": [{"name": check["kind"], "check": check} for check in CHECKS]})
SHORT, TIMES = 1500, 8


def checking(old, new):
    for criterion in RUBRIC.criteria:
        criterion.check.run(new, old)
        criterion.check.tidy(new)


def comparing(old, new):
    brief = Brief(edition=1, task="Tidy it.", rubric=RUBRIC, own_draft=old)
    measure(brief, Version(number=1, text=old), Version(number=2, text=new))
    brief.with_hand_edits(fact_changes(brief.inputs, old, new))
    prose.find_phrase(old.split()[-1][:-1], new)
    marks(brief.inputs, old, new, found := hunks(old, new))
    clues(old, new, found)
    checkable(new)
    merge(old, new, f"{old} More.")


def showing(old, new):
    MarkedText(old, new, hunks(old, new), (), ()).as_one()
    write_html(new, "")


def reading(old, new):
    prose.find_phrase("a 1", new)
    written_text(Reply(text=new, model=""), "")
    read_file("a.html", f"<style>{new}</style><p>{new}</p>".encode())
    with suppress(Refusal):
        read_batch("a.csv", f"Task\n{new}".encode())


def seconds(work, unit, size):
    """Of the processor, so that other tests don't count. The texts differ each time, so that no cache helps."""
    run, mark = unit * (size // len(unit)), time.monotonic_ns()
    gc.disable()
    began = time.thread_time()
    work(f"Note {mark}.\n\nSee {run}\n\n{run}x", f"Note {mark}.\n\nSee {run}{unit}z now\n\n{run}")
    spent = time.thread_time() - began
    gc.enable()
    return spent


def is_linear(work, unit):
    """A square would grow by 64. Asking again allows for a noisy moment."""
    return any(
        (long := seconds(work, unit, SHORT * TIMES)) < 0.06 or long < 2.2 * TIMES * seconds(work, unit, SHORT)
        for _ in "123"
    )


@pytest.mark.parametrize("work", [checking, comparing, showing, reading])
@pytest.mark.slow
def test_time_stays_near_linear_on_repetitive_input(work):
    dice = random.Random(14)
    units = ["1", " ", "\n", *dice.sample(PIECES, 8), *("".join(dice.sample(PIECES, 2)) for _ in range(4))]
    assert [unit for unit in units if not is_linear(work, unit)] == []
