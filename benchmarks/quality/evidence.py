"""Evidence: claims that three made-up sources support, contradict or don't mention, with reflection and without."""

import asyncio
import tomllib
from pathlib import Path

from benchmarks.quality.product import Run
from benchmarks.quality.tables import share, table
from revisions.engine.base.paths import StepPath
from revisions.engine.evidence.sources import Library, Source
from revisions.engine.steps.research import research

TEXTS = tomllib.loads(Path(__file__).with_name("claim_sources.toml").read_text("utf-8"))
SOURCES = tuple(Source(id=title, title=title) for title in TEXTS)
LIBRARY = Library([(source, TEXTS[source.title]) for source in SOURCES])
ARMS = {"With reflection": True, "Without": False}


def sample(records, tuning):
    """A third of each kind in any first few, so that a smaller sample stays even."""
    kinds = [
        [record for record in records if record["truth"] == kind] for kind in ("supported", "contradicted", "not_found")
    ]
    return [record for three in zip(*kinds, strict=False) for record in three]


async def measure(model, record):
    async def one(must_reflect):
        run = Run(model, library=LIBRARY)
        claim, _ = await research(run, StepPath("research"), record["claim"], SOURCES, must_reflect=must_reflect)
        return claim, run.tab

    return record, dict(zip(ARMS, await asyncio.gather(*map(one, ARMS.values())), strict=True))


def report(rows):
    lines = []
    for arm in ARMS:
        ended = [(record["truth"], *results[arm]) for record, results in rows]
        by_truth = {
            truth: [claim.status for t, claim, _ in ended if t == truth]
            for truth in ("supported", "contradicted", "not_found")
        }
        untrue = by_truth["contradicted"] + by_truth["not_found"]
        lines.append(
            [
                arm,
                share(sum(claim.status == truth for truth, claim, _ in ended), len(ended)),
                *(f"{statuses.count(truth)} of {len(statuses)}" for truth, statuses in by_truth.items()),
                f"{untrue.count('supported')} of {len(untrue)}",
                f"{sum(tab.calls for *_, tab in ended) / len(ended):.1f}",
                f"{sum(tab.tokens for *_, tab in ended) / len(ended):,.0f}",
            ]
        )
    return table(["Arm", "Ended rightly", "True", "False", "Absent", "Wrongly supported", "Calls", "Tokens"], lines)
