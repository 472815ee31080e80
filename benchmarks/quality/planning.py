"""Long tasks: a planned first draft against a single one, and faults planted in the planned sections."""

import random
import re

from benchmarks.quality.product import brief_for, run_product
from benchmarks.quality.tables import share, table
from revisions.engine.planning.handover import fault_in
from revisions.engine.revision.correcting import outcomes
from revisions.engine.revision.job import Deliberation
from revisions.engine.text import prose

TASKS = 5
ARMS = {"One draft": None, "Planned": Deliberation()}
_LENGTH = re.compile(r"(?:(\d[\d,]*)(?:-| and ))?(\d[\d,]*)[ -]words?")


def asked_for(record):
    """The least and the most words, where the task says. One figure is given a fifth either way."""
    if not (found := _LENGTH.search(record["query"])):
        return 0, 0
    least, most = (int(figure.replace(",", "")) if figure else 0 for figure in found.groups())
    return (least, most) if least else (most * 4 // 5, most * 6 // 5)


def sample(records, tuning):
    """The shortest of those that ask for 800 words or more, since the model's time goes with their length."""
    long = sorted((r for r in records if sum(asked_for(r)) >= 1600), key=lambda r: (sum(asked_for(r)), r["index"]))
    return long[TASKS : 2 * TASKS] if tuning else long[:TASKS]


async def measure(model, record):
    least, most = asked_for(record)
    checks = {
        "Length": {"kind": "words", "min": least, "max": most},
        "Sentences": {"kind": "sentence_length", "max": 45},
        "No gaps": {"kind": "placeholders", "max": 0},
    }
    brief, runs = brief_for(record["query"], [{"name": name, "check": check} for name, check in checks.items()]), {}
    for arm, deliberation in ARMS.items():
        run = await run_product(model, brief, rounds=0, deliberation=deliberation, with_critic=False)
        passed = sum(outcome.status == "pass" for outcome in outcomes(brief, run.first).values()) if run.first else 0
        runs[arm] = run, passed, len(checks), run.tab.seconds
    return runs


def planted(runs):
    """By kind, whether each fault was noticed. They go into the sections that passed their hand-over."""
    passed = [{step: text for text, step, _, fault in run.handovers if not fault} for run in runs]
    draw, noticed = random.Random(1), {"Empty": [], "Cut off": [], "Repeated": [], "Off the plan": []}
    for run, sections in zip(runs, passed, strict=True):
        foreign = [text for other in passed if other is not sections for text in other.values()]
        for step, text in sections.items():
            plan, siblings = run.handovers[0][2], [other for other in sections.values() if other != text]
            cuts = (text[: draw.randrange(len(text) // 2, len(text) - 2)].rstrip() for _ in range(5))
            faults = [("Empty", "", []), *(("Cut off", cut, []) for cut in cuts if not prose.is_finished(cut))]
            faults += [("Repeated", other, siblings) for other in siblings]
            faults += [
                ("Off the plan", other, []) for other in (*siblings, *draw.sample(foreign, min(len(foreign), 3)))
            ]
            for kind, faulty, earlier in faults:
                noticed[kind].append(bool(fault_in(faulty, step, plan, earlier)))
    return noticed


def report(rows):
    lines = []
    for arm in ARMS:
        runs, passed, checks, seconds = zip(*(row[arm] for row in rows), strict=True)
        words = ", ".join(str(prose.word_count(run.first)) for run in runs)
        tokens = sum(run.tab.tokens for run in runs) / len(runs)
        lines.append(
            [arm, f"{sum(passed)} of {sum(checks)}", words, f"{tokens:,.0f}", f"{sum(seconds) / len(runs):,.0f}"]
        )
    noticed = planted([row["Planned"][0] for row in rows])
    noticed["All"] = [one for kind in noticed.values() for one in kind]
    faults = [[kind, share(found.count(False), len(found))] for kind, found in noticed.items()]
    header = ["Arm", "Checks passed", "Words", "Tokens", "Seconds"]
    return f"{table(header, lines)}\n{table(['Planted', 'Unnoticed'], faults)}"
