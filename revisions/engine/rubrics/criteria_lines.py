"""Turns criteria as people type them, one a line, into checked and judged criteria.

A line becomes a check only when all of it is understood. A wrong check would be enforced as a must-have, whereas a
judged line is merely less exact.
"""

from collections.abc import Iterable
from functools import lru_cache

import regex
from pydantic import ValidationError

from revisions.engine.base.phrasing import clipped, quoted
from revisions.engine.base.refusals import Invalid, problems
from revisions.engine.base.values import valid_remark, valid_text
from revisions.engine.language.limits import UNITS, Limit, figure_in, may_qualify, names_a_part, read_limit
from revisions.engine.rubrics.check_phrases import QUOTED, SOFT, check_fields
from revisions.engine.rubrics.rubric import Criterion, Rubric, build_rubric, refuse_unless_few_enough
from revisions.engine.text import prose

_MARKER = regex.compile(
    r"^(?:[-*+–—]\s+|[•◦▪‣·]\s*|\(?(?:\d{1,3}|[a-z])(?:\)\s*|\.\s+)|\d{1,3}\.(?=\p{L})|\[[ x]\]\s*)+", regex.I
)
_ONE_PARAGRAPH = {"kind": "paragraphs", "min": 1, "max": 1}
_HARD = regex.compile(r"\b(?:must|mustn't|never)\b", regex.I)


def split_lines(typed: str | Iterable[str]) -> list[str]:
    """The distinct lines that say something, without their numbers or bullets."""
    text = valid_text(typed if isinstance(typed, str) else "\n".join(typed), "list of criteria", required=False)
    filled = [line.strip() for line in text.splitlines() if regex.search(r"\w", line)]
    refuse_unless_few_enough(len(filled))
    titles = r"[#* ]*(?:(?:criteria|requirements|rubric)[:* ]*|\w+(?: \w+)?\**:\**)"
    filled = [line for line in filled if not regex.fullmatch(titles, line, regex.I)]
    lines = [_MARKER.sub("", valid_remark(line, "criterion")).strip() for line in filled]
    return list({line.casefold(): line for line in lines if line}.values())


def is_about_a_part(line: str, lines: Iterable[str]) -> bool:
    """A line such as "Abstract: 250 words" limits the whole text, unless another line limits something else."""
    if not (mine := next((limit for limit in _limits_in(line) if limit.subject), None)):
        return False
    for other in (other for other in lines if other != line):
        limits = _limits_in(other)
        if any(one.subject != mine.subject and (one.subject or one.kind == mine.kind) for one in limits):
            return True
        if not limits and figure_in(other) and not check_fields(other):
            return True
    return False


@lru_cache(maxsize=500)
def _limits_in(line: str) -> list[Limit]:
    return [limit for part in _parts(line) if (limit := read_limit(SOFT.sub(" ", part)))]


def _parts(line: str) -> list[str]:
    return [line] if check_fields(line) else _listed(line) or _split(line)


def read_line(line: str, *, about_a_part: bool = False) -> list[Criterion]:
    """One criterion, or several where the line joins checks: "250 words at most with every number kept"."""
    parts = [line] if about_a_part else _parts(line)
    criteria, soft = [], False
    for part in parts:
        soft = (soft and len(parts) == 2) or bool(SOFT.search(QUOTED.sub("", prose.straight(part))))
        check = None if about_a_part else check_fields(part)
        must = not soft and bool(check or _HARD.search(prose.straight(part)))
        long = len(part) > 200
        fields = {"name": clipped(part, 200) if long else part, "description": part if long else ""}
        try:
            criteria.append(Criterion.model_validate({**fields, "must": must, "check": check}))
        except ValidationError as error:
            raise Invalid(f"{quoted(line)}: {problems(error)[0][1]}.") from None
    return criteria


def read_lines(typed: str | Iterable[str]) -> Rubric:
    lines = split_lines(typed)
    read = (read_line(line, about_a_part=is_about_a_part(line, lines)) for line in lines)
    criteria = {criterion.name.casefold(): criterion for some in read for criterion in some}
    return build_rubric({"criteria": list(criteria.values())})


def named_truly(criterion: Criterion) -> Criterion:
    """A criterion called "under 120 words" whose limit is now 60 is renamed, or every verdict on it would mislead."""
    stated = check_fields(criterion.name)
    if criterion.check and stated and stated["kind"] == criterion.check.kind:
        actual = criterion.check.model_dump(mode="json")
        if any(actual[name] != value for name, value in stated.items()):
            return criterion.model_copy(update={"name": clipped(criterion.wording, 200)})
    return criterion


def looks_checkable(name: str) -> bool:
    return bool(regex.search(r"^(?i:start|begin|end) with \p{Lu}", name))


def _listed(line: str) -> list[str] | None:
    """The items of "clear, warm, and under 120 words", where three or more are listed and code can check one."""
    items = regex.split(r"[,;] (?:and )?", line.rstrip("."), flags=regex.I)
    if not 3 <= len(items) <= 12 or regex.search(r"\b(?:each|every|per|bullets?|paragraphs?)\b|:", line, regex.I):
        return None
    checks = [check_fields(item) for item in items]
    counts = any(check and check["kind"] in UNITS for check in checks)
    if any(may_qualify(item) for item, check in zip(items, checks, strict=True) if not check):
        return None
    # A list that belongs to one item, as in "never say x, y, or z", must stay with it.
    return items if counts and not regex.search(r"\b(?:say|mention|or)\b|[\"“']", line, regex.I) else None


def _split(line: str) -> list[str]:
    whole, of, length = line.partition(" of ")
    if of and check_fields(whole) == _ONE_PARAGRAPH and (check_fields(length) or {}).get("kind") in UNITS[:3]:
        return [whole, length]
    for joint in list(regex.finditer(r"[,;] (?:and |with |but )?| (?:and|with|but) ", line, regex.I))[:6]:
        head, tail = line[: joint.start()], line[joint.end() :]
        check = check_fields(head)
        # In "5 bullets, max 12 words" the words may be each bullet's, and in "9 words, ideally 8" the 8 has no unit.
        is_of_each = (
            check and check["kind"] in ("bullets", "paragraphs") and regex.search(r"\b(?:word|char)", tail, regex.I)
        )
        if is_of_each and not regex.search(r"\b(?:total|overall|in all)\b", tail, regex.I):
            return [line]
        if check and regex.fullmatch(r"(?:ideally|preferably)[ a-z]* \d+\.?", tail, regex.I):
            return [head, f"{tail.rstrip('.')} {check['kind']}"]
        if check and tail and (check["kind"] in UNITS or check_fields(tail)):
            rest = [tail] if check_fields(tail) else _split(tail)
            judged = [part for part in rest if not check_fields(part)]
            # "Under 300 words, title and all" is one thought, and "under 300 words and a strong title" two.
            is_apposed = not regex.search("and|but|with", joint[0], regex.I) and any(map(names_a_part, judged))
            return [line] if is_apposed or any(map(may_qualify, judged)) else [head, *rest]
    return [line]


def is_vague(criterion: Criterion) -> bool:
    """Only a word of praise, which two readers would judge differently."""
    praise = r"good|great|nice|better|best|strong|engaging|interesting|professional|polished|compelling|effective"
    said = rf"(?:(?:must|should|be|is|sounds?|very|really|and|{praise}|(?:high[ -])?quality|well[ -]written)[ ,.!]*)+"
    return not (criterion.check or criterion.description or criterion.levels) and bool(
        regex.fullmatch(said, criterion.name[:80], regex.I)
    )
