"""IFEval's instructions as a user would enter them, and its reference checker."""

import importlib.util
import sys
import types
from functools import cache
from pathlib import Path

from benchmarks.quality.product import brief_for

ANSWERS = r"My answer is (yes|no|maybe)\."


def checks_for(instruction, given):
    """Only what the prompt says goes in: nothing here knows how the reference checker counts."""

    def bounds(number, relation="relation"):
        return {"min": given[number]} if given[relation] == "at least" else {"min": 0, "max": given[number] - 1}

    def exactly(number):
        return {"min": given[number], "max": given[number]}

    english = {"kind": "language", "language": "en"}
    match instruction.partition(":")[2]:
        case "no_comma":
            return [{"kind": "punctuation", "marks": ["commas"]}]
        case "number_words":
            return [{"kind": "words", **bounds("num_words")}]
        case "number_sentences":
            return [{"kind": "sentences", **bounds("num_sentences")}]
        case "number_bullet_lists":
            return [{"kind": "bullets", "marker": "*", **exactly("num_bullets")}]
        case "number_paragraphs":
            return [{"kind": "parts", "divider": "***", **exactly("num_paragraphs")}]
        case "nth_paragraph_first_word":
            start = {"kind": "paragraph_starts_with", "paragraph": given["nth_paragraph"], "text": given["first_word"]}
            return [{"kind": "paragraphs", **exactly("num_paragraphs")}, start]
        case "two_responses":
            return [{"kind": "alternatives", "divider": "******", "min": 2, "max": 2}]
        case "multiple_sections":
            return [{"kind": "matches", "pattern": rf"{given['section_spliter']} \d+", "min": given["num_sections"]}]
        case "existence":
            return [{"kind": "includes", "terms": given["keywords"]}]
        case "frequency":
            return [{"kind": "includes", "terms": [given["keyword"]], **bounds("frequency")}]
        case "forbidden_words":
            return [{"kind": "avoids", "terms": given["forbidden_words"]}]
        case "letter_frequency":
            pattern = f"[{given['letter'].lower()}{given['letter'].upper()}]"
            return [{"kind": "matches", "pattern": pattern, **bounds("let_frequency", "let_relation")}]
        case "constrained_response":
            return [{"kind": "matches", "pattern": ANSWERS}]
        case "number_highlighted_sections":
            return [{"kind": "highlights", "min": given["num_highlights"]}]
        case "number_placeholders":
            return [{"kind": "placeholders", "min": given["num_placeholders"]}]
        case "capital_word_frequency":
            return [{"kind": "capital_words", **bounds("capital_frequency", "capital_relation")}]
        case "english_lowercase":
            return [{"kind": "lower_case"}, english]
        case "english_capital":
            return [{"kind": "upper_case"}, english]
        case "response_language":
            return [{"kind": "language", "language": given["language"]}]
        case "repeat_prompt":
            return [{"kind": "starts_with", "text": given["prompt_to_repeat"]}]
        case "end_checker":
            return [{"kind": "ends_with", "text": given["end_phrase"]}]
        case "quotation":
            return [{"kind": "starts_with", "text": '"'}, {"kind": "ends_with", "text": '"'}]
        case "title":
            return [{"kind": "title", "before": "<<", "after": ">>"}]
        case "postscript":
            return [{"kind": "postscript", "marker": given["postscript_marker"]}]
        case "json_format":
            return [{"kind": "json"}]
    raise ValueError(f"There is no criterion for {instruction}")


def instructions_of(record):
    return list(zip(record["instruction_id_list"], record["kwargs"], strict=True))


def brief_of(record):
    checks = [check for instruction in instructions_of(record) for check in checks_for(*instruction)]
    checks = [check for n, check in enumerate(checks) if check not in checks[:n]]
    # A closing line in a text that is wrapped in quotation marks is one ending, not two.
    if len(endings := [check for check in checks if check["kind"] == "ends_with"]) > 1:
        line = max((check["text"] for check in endings), key=len)
        checks = [*(check for check in checks if check not in endings), {"kind": "ends_with", "text": f'{line}"'}]
    criteria = [{"name": f"{_name(c)} ({n})", "must": True, "check": c} for n, c in enumerate(checks, 1)]
    for criterion in criteria:
        if criterion["check"]["kind"] == "matches":
            criterion["description"] = _name(criterion["check"])
    return brief_for(record["prompt"], criteria)


def _name(check):
    if check["kind"] != "matches":
        return check["kind"].replace("_", " ")
    if check["pattern"] == ANSWERS:
        return "says “My answer is yes.”, “My answer is no.” or “My answer is maybe.”"
    if label := check["pattern"].removesuffix(r" \d+") if check["pattern"].endswith(r" \d+") else "":
        return f"has {check['min']} sections, marked “{label} 1”, “{label} 2” and so on"
    often = f"at most {check['max']}" if "max" in check else f"at least {check['min']}"
    return f"uses the letter {check['pattern'][1]} {often} times"


@cache
def _reference():
    if not (found := importlib.util.find_spec("lm_eval")):
        sys.exit("The reference checker is missing. Run `make benchmark-tools`.")
    # The packages' own __init__ files import a training stack that the checker doesn't use.
    for name, folder in (("lm_eval", "."), ("lm_eval.tasks", "tasks")):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = [str(Path(found.origin).parent / folder)]
    importlib.import_module("langdetect").DetectorFactory.seed = 0
    return importlib.import_module("lm_eval.tasks.ifeval.utils")


def follows(record, text):
    """The reference checker's strict verdict on each instruction."""
    reference = _reference()
    fields = {name: record[name] for name in ("key", "instruction_id_list", "prompt", "kwargs")}
    return reference.test_instruction_following_strict(reference.InputExample(**fields), text).follow_instruction_list
