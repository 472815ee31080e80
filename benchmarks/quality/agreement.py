"""The product's checks beside the reference checker's verdicts on published responses. It needs no model."""

from collections import defaultdict

from benchmarks.quality.ifeval import checks_for, instructions_of
from benchmarks.quality.product import brief_for
from benchmarks.quality.tables import share, table
from revisions.engine.revision.correcting import outcomes


def report(prompts, responses):
    by_key = {prompt["key"]: prompt for prompt in prompts}
    total, differing = 0, defaultdict(lambda: {True: [], False: []})
    for response in responses:
        for instruction, theirs in zip(instructions_of(by_key[response["key"]]), response["follows"], strict=True):
            criteria = [{"name": str(n), "check": check} for n, check in enumerate(checks_for(*instruction))]
            ours = all(o.status == "pass" for o in outcomes(brief_for("", criteria), response["response"]).values())
            total += 1
            if ours != theirs:
                differing[instruction[0]][ours].append(str(response["key"]))
    lines = [[name, ", ".join(keys[False]), ", ".join(keys[True])] for name, keys in sorted(differing.items())]
    agreed = total - sum(len(keys[True]) + len(keys[False]) for keys in differing.values())
    header = ["Instruction", "Keys that only the reference passes", "Keys that only we pass"]
    return f"The verdicts agree on {share(agreed, total)}.\n\n{table(header, lines)}"
