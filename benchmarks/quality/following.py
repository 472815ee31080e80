"""Following instructions: the product beside its rivals on IFEval, scored by the reference checker."""

from dataclasses import dataclass
from statistics import fmean

from benchmarks.quality import rivals
from benchmarks.quality.ifeval import brief_of, follows
from benchmarks.quality.product import run_product
from benchmarks.quality.tables import mean, share, table
from revisions.engine.ports import CHECKER

TUNING, REPORTED, WITH_ALL_RIVALS = 20, 50, 20
FIRST, BEST, PRODUCT, SELF, DSPY = "First draft", "Best of N", "Workbench", "Self-refinement", "DSPy Refine"
CHECKED = "Best of N, then the checker's edits"


@dataclass
class Score:
    text: str
    follows: list[bool]
    calls: int
    tokens: int
    by_checker: int = 0
    """Instructions that came to be met in a version that the checker wrote."""
    without_model: bool = False


def sample(records, tuning):
    return records[:TUNING] if tuning else records[TUNING : TUNING + REPORTED]


async def measure(model, record, arms):
    brief = brief_of(record)

    def score(text, tab, **more):
        return Score(text, follows(record, text), tab.calls, tab.tokens, **more)

    scores = {FIRST: score(*await rivals.first_draft(model, brief))}
    if {PRODUCT, BEST} & arms:
        run = await run_product(model, brief)
        scores[PRODUCT] = score(run.result, run.tab, **_checkers_part(record, run.lineage))
    if BEST in arms:
        text, tab = await rivals.best_of_n(model, brief, run.tab.tokens)
        scores[BEST], scores[CHECKED] = score(text, tab), score(rivals.with_the_checker(brief, text), tab)
    if SELF in arms:
        scores[SELF] = score(*await rivals.self_refine(model, brief))
    if DSPY in arms:
        scores[DSPY] = score(*await rivals.dspy_refine(model, brief))
    return scores


def _checkers_part(record, lineage):
    verdicts = [follows(record, version.text) for version in lineage]
    menders = [
        lineage[max(n for n, met in enumerate(history) if not met) + 1].model
        for history in zip(*verdicts, strict=True)
        if history[-1] and not history[0]
    ]
    return {"by_checker": menders.count(CHECKER), "without_model": all(v.model == CHECKER for v in lineage[1:])}


def report(rows):
    parts = [_table(rows, [FIRST, BEST, CHECKED, PRODUCT])]
    if both := [row for row in rows if {SELF, DSPY} & row.keys()]:
        parts.append(_table(both, [FIRST, SELF, DSPY, BEST, PRODUCT]))
    ours = [(row[FIRST], row[PRODUCT]) for row in rows if PRODUCT in row]
    won = [after for before, after in ours if all(after.follows) and not all(before.follows)]
    parts.append(
        f"The checker's edits mended {sum(after.by_checker for _, after in ours)} instructions. Of the {len(won)} "
        f"prompts that the workbench came to meet, {sum(after.by_checker > 0 for after in won)} needed such an edit, "
        f"and {sum(after.without_model for after in won)} nothing else."
    )
    return "\n".join(parts)


def _table(rows, arms):
    arms = [arm for arm in arms if all(arm in row for row in rows)]
    lines = []
    for arm in arms:
        pairs = [pair for row in rows for pair in zip(row[FIRST].follows, row[arm].follows, strict=True)]
        leads = [all(row[PRODUCT].follows) - all(row[arm].follows) for row in rows] if PRODUCT in arms else []
        lines.append(
            [
                arm,
                share(sum(all(row[arm].follows) for row in rows), len(rows)),
                mean(leads, " points") if leads and arm != PRODUCT else "",
                f"{sum(now and not was for was, now in pairs)} of {sum(not was for was, _ in pairs)}",
                f"{sum(was and not now for was, now in pairs)} of {sum(was for was, _ in pairs)}",
                f"{fmean(row[arm].calls for row in rows):.1f}",
                f"{fmean(row[arm].tokens for row in rows):,.0f}",
            ]
        )
    return table(["Arm", "Prompts met", "Workbench's lead", "Mended", "Broken", "Calls", "Tokens"], lines)
