"""Shortening: a person's text, cut by a fifth. Code can't tell whether a claim changed: read the texts for that."""

import re
from statistics import fmean

from benchmarks.quality.product import brief_for, run_product
from benchmarks.quality.tables import share, table
from revisions.engine.text.prose import word_count

TUNING, REPORTED = 36, 10
SHORTEST, LONGEST = 150, 260


def sample(records, tuning):
    texts = {record["doc_id"]: record for record in records if SHORTEST <= word_count(record["before"]) <= LONGEST}
    fitting = list(texts.values())
    return fitting[:TUNING] if tuning else fitting[TUNING : TUNING + REPORTED]


async def measure(model, record):
    limit = int(0.8 * word_count(record["before"]))
    criteria = [
        {"name": "Length", "must": True, "check": {"kind": "words", "max": limit}},
        {"name": "Facts", "must": True, "check": {"kind": "keeps_facts", "only": ["number", "date", "name"]}},
    ]
    return limit, await run_product(
        model, brief_for("Shorten this text. Keep its meaning.", criteria, record["before"])
    )


def numbers_and_names(text):
    """By a rule of its own, not the product's: figures, and words with a capital that don't open a sentence."""
    return {*re.findall(r"\d+(?:[.,]\d+)*", text), *re.findall(r"(?<=[\w,;(] )[A-Z]\w+|\b[A-Z]\w*[A-Z]\w*", text)}


def _missing(text, other):
    return {item for item in numbers_and_names(text) if not re.search(rf"(?<![\d]){re.escape(item)}(?!\d)", other)}


def report(rows):
    tests = {
        "Within 10% under the limit": lambda limit, run: 0.9 * limit <= word_count(run.result) <= limit,
        "Every number and name kept": lambda limit, run: not _missing(run.first, run.result),
        "None added": lambda limit, run: not _missing(run.result, run.first),
    }
    lines = [[name, share(sum(test(*row) for row in rows), len(rows))] for name, test in tests.items()]
    lines.append(["All three", share(sum(all(test(*row) for test in tests.values()) for row in rows), len(rows))])
    cost = f"{fmean(run.tab.calls for _, run in rows):.0f} calls and {fmean(run.tab.tokens for _, run in rows):,.0f}"
    return table(["Measure", "Texts"], lines) + f"\nA run took {cost} tokens."
