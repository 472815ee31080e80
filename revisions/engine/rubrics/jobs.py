"""Criteria for a person who gave none: those of a common job, and the limits that their task states."""

import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path

import regex

from revisions.engine.base.refusals import Invalid
from revisions.engine.base.values import Value, valid_text
from revisions.engine.language.limits import may_qualify, names_a_part
from revisions.engine.rubrics.check_phrases import check_fields
from revisions.engine.rubrics.contradictions import refuse_contradictions
from revisions.engine.rubrics.criteria_lines import read_lines
from revisions.engine.text import prose
from revisions.engine.text.bounds import Depth

_MOST_READ = 6000
_BOUND, _NUMBER = r"(?P<bound>(?:under|at most|no more than|at least|about) )?", r"(?P<number>\d[\d,]*)"
_CLAUSES = regex.compile(r", (?:and )?| and ")
_FIGURE, _ADDS = (
    regex.compile(rf"{_NUMBER}(?:[ -](?:word|to))"),
    regex.compile(r"(?i)\b(?:add|more|another|extra)\b(?! than)"),
)
_TO = regex.compile(rf"\bto {_BOUND}{_NUMBER} \w+")
_WANTED = regex.compile(rf"(?i)\b(?:(?:^write|in) {_BOUND}{_NUMBER} words|(?:^write|into) an? {_NUMBER}-word)\b")


class CommonJob(Value):
    name: str = ""
    task: str = ""
    verbs: tuple[str, ...] = ()
    depth: Depth = "rewrite"
    needs_notes: bool = False
    criteria: tuple[str, ...]


@cache
def common_jobs() -> dict[str, CommonJob]:
    given = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {key: CommonJob.model_validate(job) for key, job in given.items()}


def common_job(key: str) -> CommonJob:
    if key not in common_jobs():
        raise Invalid(f"There is no such job. They are {', '.join(filter(None, common_jobs()))}.")
    return common_jobs()[key]


def suggested_lines(task: str, job: str = "") -> list[str]:
    verb = "".join(task.casefold().split(maxsplit=1)[:1])
    job = job or next((key for key, one in common_jobs().items() if verb in one.verbs), "")
    limits, own = limits_in(task), list(common_job(job).criteria)
    with suppress(Invalid):  # Two limits that can't both hold aren't about the whole text.
        refuse_contradictions(read_lines([*limits, *own]).criteria)
        return [*limits, *own]
    return own


def limits_in(task: str) -> list[str]:
    """Only what can mean nothing else, since it becomes a must-have unasked. "Cut 100 words" sets no length."""
    found: list[str] = []
    for sentence in prose.sentences(valid_text(task[:_MOST_READ], "task", required=False)):
        if names_a_part(sentence) or may_qualify(sentence) or len(_FIGURE.findall(sentence)) > 1:
            continue
        # A length in an earlier clause, or one with no bound, may only describe the draft.
        found += filter(_has_no_least, _CLAUSES.split(sentence.rstrip(".!"))[-1:])
        if target := _TO.search(sentence):
            found += filter(_has_no_least, [f"{sentence.split()[0]} {target[0]}"])
        elif (wanted := _WANTED.search(sentence)) and not _ADDS.search(sentence):
            found += filter(check_fields, [f"{wanted['bound'] or 'about '}{wanted['number']} words".capitalize()])
    return list({str(check_fields(line)): line for line in found}.values())


def _has_no_least(line: str) -> bool:
    fields = check_fields(line)
    return fields is not None and not fields.get("min")
