"""Coverage: how many of a CommonGen-Hard list's concepts a text uses, before and after."""

import re
from statistics import fmean

from benchmarks.quality.product import brief_for, run_product
from benchmarks.quality.tables import mean, share, table

TUNING, REPORTED = 5, 15


def sample(records, tuning):
    return records[:TUNING] if tuning else records[TUNING : TUNING + REPORTED]


async def measure(model, record):
    check = {"kind": "includes", "terms": record["concepts"], "any_form": True}
    criteria = [{"name": "Uses every concept", "must": True, "check": check}]
    return record["concepts"], await run_product(model, brief_for("Write a short story about everyday life.", criteria))


def covered(concepts, text):
    """By a rule of its own, not the product's stemmer: the word itself, or it with -s, -ed or -ing."""

    def forms(word):
        stems = {word, word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word)}
        return {word, f"{word}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))}

    words = set(re.findall(r"[a-z]+", text.lower()))
    return fmean(bool(forms(concept.lower()) & words) for concept in concepts)


def report(rows):
    lines = []
    for name, texts in (
        ("First draft", [run.first for _, run in rows]),
        ("Workbench", [run.result for _, run in rows]),
    ):
        shares = [covered(concepts, text) for (concepts, _), text in zip(rows, texts, strict=True)]
        words = fmean(len(text.split()) for text in texts)
        lines.append([name, mean(shares), share(shares.count(1), len(shares)), f"{words:.0f}"])
    cost = f"{fmean(run.tab.calls for _, run in rows):.0f} calls and {fmean(run.tab.tokens for _, run in rows):,.0f}"
    return table(["Text", "Concepts used", "Lists complete", "Words"], lines) + f"\nA run took {cost} tokens."
