"""Turns criteria as people type them, one a line, into checked and judged criteria.

A line becomes a check only when all of it is understood. A wrong check would be enforced as a must-have, whereas a
judged line is merely less exact.
"""

from collections.abc import Iterable
from typing import Any

import regex
from pydantic import ValidationError
from text_to_num import alpha2digit

from revisions.engine import prose
from revisions.engine.phrasing import clipped, quoted
from revisions.engine.refusals import Invalid, problems
from revisions.engine.rubric import Criterion, Rubric, build_rubric, refuse_unless_few_enough
from revisions.engine.values import valid_remark, valid_text

Fields = dict[str, Any]

_MARKER = regex.compile(
    r"^(?:[-*+–—]\s+|[•◦▪‣·]\s*|\(?(?:\d{1,3}|[a-z])(?:\)\s*|\.\s+)|\d{1,3}\.(?=\p{L})|\[[ x]\]\s*)+", regex.I
)
_SOFT = regex.compile(r"[\s,(]*\b(?:ideally|preferably|if possible)\b[\s,:)]*", regex.I)
_HARD = regex.compile(r"\b(?:must|mustn't|never)\b", regex.I)
_QUOTED = regex.compile(r"(?<!\w)(?:\"([^\"]+)\"|'(.+?)'(?!\w)|`([^`]+)`|«\s*(.+?)\s*»)")
# Only a name for the whole text: "the title is under 10 words" says nothing about the text's length.
_WHOLE = (
    r"(?:it|this|the (?:whole )?(?:text|thing|piece|draft|summary|abstract|e-?mail|note|post|article|essay|letter"
    r"|answer|reply|response|tweet|message|length|result|output))"
)
_OPENING = regex.compile(
    rf"(?:(?:please|always|{_WHOLE}|keep|make|limit|shorten|cut|must(?! not| never)|should(?! not| never)|has to"
    r"|needs to|be|is|has|have|use|write|stay|fit|aim for|in|to|length|format|total|a total of) )*"
)
_UNITS = {
    "words": r"words?",
    "characters": r"characters?|chars?",
    "sentences": r"sentences?",
    "paragraphs": r"paragraphs?|paras?",
    "bullets": r"bullets?(?:[ -]points?)?|list items?",
}
_UNIT = "(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _UNITS.items()) + ")"
_NOT = r"(?:(?:must|should|do|does|can) ?(?:not|n't)|must never|should never|never|not|no|dont)"
_LARGER = r"(?:(?:be |go |use |have )?(?:(?:more|longer|higher) than|over|above)|(?:to )?exceed(?:ing)?)"
_SMALLER = r"(?:less|fewer|shorter) than"
_RANGES = [
    rf"(?:between |from )?(?P<min>\d+) ?(?:-|–|—|to|and|or) ?(?P<max>\d+){_UNIT}",
    rf"(?:at least|min|minimum(?: of)?) (?P<min>\d+)(?:{_UNIT})?,? (?:and |but )?"
    rf"(?:at most|max|maximum(?: of)?|no more than) (?P<max>\d+){_UNIT}",
    rf"(?:under|below|(?:less|fewer|shorter) than|<) ?(?P<below>\d+){_UNIT}",
    rf"(?:over|above|(?:more|longer) than|>) ?(?P<above>\d+){_UNIT}",
    rf"(?:at most|(?:a )?max(?:imum)?(?: length)?(?: of)?|up to|within|{_NOT} {_LARGER}|<=|≤) ?(?P<max>\d+){_UNIT}",
    rf"(?P<max>\d+){_UNIT},? (?:at (?:the )?most|max(?:imum)?|or (?:less|fewer|under)|tops|limit)",
    rf"(?P<max>\d+) (?:at most|or (?:less|fewer)|max){_UNIT}",
    rf"(?:at least|(?:a )?min(?:imum)?(?: length)?(?: of)?|{_NOT} {_SMALLER}|>=|≥) ?(?P<min>\d+){_UNIT}",
    rf"(?P<min>\d+)(?:{_UNIT},? (?:at least|min(?:imum)?|or more)|(?:\+| or more){_UNIT})",
    rf"(?:about|around|roughly|approx(?:imately)?|~) ?(?P<about>\d+){_UNIT}",
    rf"(?:exactly |only |just )?(?P<exact>\d+){_UNIT}(?: exactly| only)?",
    rf"(?:max(?:imum)? ?{_UNIT}(?: count)?|{_UNIT} limit(?: of| is)?) (?P<max>\d+)",
]
_FACTS = {
    "number": ["number", "date"],
    "figure": ["number", "date"],
    "date": ["date"],
    "name": ["name"],
    "quote": ["quotation"],
    "quotation": ["quotation"],
    "link": ["link"],
    "url": ["link"],
}
_FACT_LIST = (
    rf"(?:(?:all|every|each|any|of|the|my|original) )*(?:(?P<fact>fact|{'|'.join(_FACTS)})s?(?:,? and |,? or |, )?)+"
)
_TERMS = r"§(?:(?:,? (?:and|or|nor) |, ?| )§)*"


def split_lines(typed: str | Iterable[str]) -> list[str]:
    """The distinct lines that say something, without their numbers or bullets."""
    text = valid_text(typed if isinstance(typed, str) else "\n".join(typed), "list of criteria", required=False)
    filled = [line.strip() for line in text.splitlines() if regex.search(r"\w", line)]
    refuse_unless_few_enough(len(filled))
    titles = r"[#* ]*(?:(?:criteria|requirements|rubric)[:* ]*|\w+(?: \w+)?\**:\**)"
    filled = [line for line in filled if not regex.fullmatch(titles, line, regex.I)]
    lines = [_MARKER.sub("", valid_remark(line, "criterion")).strip() for line in filled]
    return list({line.casefold(): line for line in lines if line}.values())


def read_line(line: str) -> list[Criterion]:
    """One criterion, or several where the line joins checks: "250 words at most with every number kept"."""
    parts = [line] if _check_fields(line) else _listed(line) or _split(line)
    criteria, soft = [], False
    for part in parts:
        soft = (soft and len(parts) == 2) or bool(_SOFT.search(_QUOTED.sub("", prose.straight(part))))
        check = _check_fields(part)
        must = not soft and bool(check or _HARD.search(prose.straight(part)))
        long = len(part) > 200
        fields = {"name": clipped(part, 200) if long else part, "description": part if long else ""}
        try:
            criteria.append(Criterion.model_validate({**fields, "must": must, "check": check}))
        except ValidationError as error:
            raise Invalid(f"{quoted(line)}: {problems(error)[0][1]}.") from None
    return criteria


def read_lines(typed: str | Iterable[str]) -> Rubric:
    criteria = {c.name.casefold(): c for line in split_lines(typed) for c in read_line(line)}
    return build_rubric({"criteria": list(criteria.values())})


def named_truly(criterion: Criterion) -> Criterion:
    """A criterion called "under 120 words" whose limit is now 60 is renamed, or every verdict on it would mislead."""
    stated = _check_fields(criterion.name)
    if criterion.check and stated and stated["kind"] == criterion.check.kind:
        actual = criterion.check.model_dump(mode="json")
        if any(actual[name] != value for name, value in stated.items()):
            return criterion.model_copy(update={"name": clipped(criterion.wording, 200)})
    return criterion


def looks_checkable(name: str) -> bool:
    return bool(regex.search(rf"\d (?:\w+ )?{_UNIT}\b|^(?:start|begin|end) with \p{{Lu}}", name, regex.I))


def _listed(line: str) -> list[str] | None:
    """The items of "clear, warm, and under 120 words", where three or more are listed and code can check one."""
    items = regex.split(r"[,;] (?:and )?", line.rstrip("."), flags=regex.I)
    if not 3 <= len(items) <= 12 or regex.search(r"\b(?:each|every|per|bullets?|paragraphs?)\b|:", line, regex.I):
        return None
    counts = any((_check_fields(item) or {}).get("kind") in _UNITS for item in items)
    # A list that belongs to one item, as in "never say x, y, or z", must stay with it.
    return items if counts and not regex.search(r"\b(?:say|mention|or)\b|[\"“']", line, regex.I) else None


def _split(line: str) -> list[str]:
    for joint in list(regex.finditer(r"[,;] (?:and |with |but )?| (?:and|with|but) ", line, regex.I))[:6]:
        head, tail = line[: joint.start()], line[joint.end() :]
        check = _check_fields(head)
        # In "5 bullets, max 12 words" the words may be each bullet's, and in "9 words, ideally 8" the 8 has no unit.
        is_of_each = (
            check and check["kind"] in ("bullets", "paragraphs") and regex.search(r"\b(?:word|char)", tail, regex.I)
        )
        if is_of_each and not regex.search(r"\b(?:total|overall|in all)\b", tail, regex.I):
            return [line]
        if check and regex.fullmatch(r"(?:ideally|preferably)[ a-z]* \d+\.?", tail, regex.I):
            return [head, f"{tail.rstrip('.')} {check['kind']}"]
        if check and tail and (check["kind"] in _UNITS or _check_fields(tail)):
            return [head, *([tail] if _check_fields(tail) else _split(tail))]
    return [line]


def _check_fields(line: str) -> Fields | None:
    line = prose.folded(line)
    terms = [next(filter(None, groups)) for groups in _QUOTED.findall(line)]
    bare = regex.sub(r",? (?:ever|please|anywhere)$", "", _SOFT.sub(" ", _QUOTED.sub("§", line)).strip(" .!;,*"))
    lower = _in_digits(bare.lower())
    opening = _OPENING.match(lower)
    rest = lower[opening.end() :] if opening else lower
    if terms:
        return _quoted_check(lower, terms) or _quoted_check(rest, terms)
    return _count_check(rest) or _style_check(rest) or _facts_check(lower) or _unquoted_check(bare)


def _in_digits(text: str) -> str:
    text = regex.sub(r"\ba single\b|\bsingle\b|\ba(?= hundred| thousand)", "one", text)
    text = alpha2digit(regex.sub(r"\btwice\b", "2 times", regex.sub(r"\bonce\b", "1 times", text)), "en", 0)
    text = regex.sub(r"(?<=\b\d{1,3}(?:[,.' ]\d{3})*)[,.' ](?=\d{3}\b)", "", text)
    text = regex.sub(r"\b(\d{1,6}(?:\.\d)?)k\b", lambda found: str(round(float(found[1]) * 1000)), text)
    return " ".join(regex.sub(r"(?<=max|min|approx)\.|(?<!headings?|sections?):|[()]", " ", text).split())


def _count_check(text: str) -> Fields | None:
    text = regex.sub(r" (?:long|in (?:total|length|all)|total|overall|please|(?:including|with) spaces)$", "", text)
    if found := regex.fullmatch(rf"{_UNIT}(?: count)? (.*\d)", text):
        unit = next(kind for kind in _UNITS if found[kind])
        if check := _count_check(f"{found[len(found.groups())]} {unit}"):
            return check
    if regex.fullmatch(rf"{_NOT}(?: use)? (?:{_UNITS['bullets']})", text):
        return {"kind": "bullets", "max": 0}
    joined = regex.sub(rf"[ -](?=(?:{'|'.join(_UNITS.values())})\b)", "", text)
    for pattern in _RANGES:
        if found := regex.fullmatch(pattern, joined):
            given = {name: value for name, value in found.groupdict().items() if value}
            kinds = [kind for kind in _UNITS if given.pop(kind, None)]
            if len(kinds) == 1:
                return {"kind": kinds[0], **_bounds(kinds[0], {name: int(n) for name, n in given.items()}, text)}
    return None


def _bounds(kind: str, given: dict[str, int], text: str) -> dict[str, int]:
    if "below" in given:
        return {"max": max(given["below"] - 1, 0)}
    if "above" in given:
        return {"min": given["above"] + 1}
    number = given.get("about", given.get("exact"))
    if number is None:
        return given
    # Nobody who types "300 words" means to refuse 299.
    loose = "about" in given or (kind in ("words", "characters") and number >= 20 and "exactly" not in text)
    slack = max(round(number / 10), 1) if loose else 0
    return {"min": max(number - slack, 0), "max": number + slack}


def _style_check(text: str) -> Fields | None:
    marks = {"em dashes": "—", "em-dashes": "—", "semicolons": ";", "exclamation marks": "!", "exclamation points": "!"}
    if found := regex.fullmatch(rf"(?:{_NOT}|avoid|without)(?: use)? ({'|'.join(marks)})", text):
        return {"kind": "avoids", "terms": [marks[found[1]]]}
    per_sentence = (
        regex.fullmatch(
            r"(?:(?:each|every|all) )?sentences? (?:length )?(?:(?:must|should|be|is|are|has|have|of) )*(.+)", text
        )
        or regex.fullmatch(r"(.+) (?:per|a|in each|in any) sentence", text)
        or regex.fullmatch(rf"no sentences? (?:(?:may|should|must|of|with|is) )*{_LARGER} (\d+ words)", text)
    )
    if per_sentence:
        limit = _count_check(f"at most {per_sentence[1]}" if text.startswith("no sentence") else per_sentence[1])
        if limit and limit.keys() == {"kind", "max"} and limit["kind"] == "words":
            return {"kind": "sentence_length", "max": limit["max"]}
    grade = r"(?:a )?(?:flesch.kincaid(?: grade)?|reading (?:grade|level)|grade)(?: level| grade)?(?: of)?"
    most = r"(?:(?:at most|max|no higher than|<=|≤|(?P<below>under|below|<)) ?)?"
    if found := regex.fullmatch(
        rf"{most}{grade} {most}(?P<max>\d+(?:\.\d)?)(?: or (?:lower|below|less|under)| at most| max)?"
        r"|(?:an? )?(?P<max>\d+)(?:st|nd|rd|th)[ -]grade reading level(?: or (?:lower|below))?",
        text,
    ):
        return {"kind": "reading_grade", "max": round(float(found["max"]) - (0.1 if found["below"] else 0), 1)}
    if regex.fullmatch(
        r"(?:(?:output|return|reply|answer|respond)(?: is| in| with)? )?(?:valid )?json(?: only| format)?", text
    ):
        return {"kind": "json"}
    return None


def _facts_check(text: str) -> Fields | None:
    found = regex.fullmatch(
        rf"(?:must |should |always )?(?:(?:keeps?|keeping|preserves?|retains?|{_NOT} (?:lose|drop|change)) {_FACT_LIST}"
        rf"(?: intact| unchanged| the same)?|{_FACT_LIST} (?:(?:is|are|must be|should be) )?"
        r"(?:kept|preserved|retained))",
        text,
    )
    if not found:
        return None
    named = found.captures("fact")
    only = None if "fact" in named else list(dict.fromkeys(kind for name in named for kind in _FACTS[name]))
    return {"kind": "keeps_facts", "only": only}


def _quoted_check(text: str, terms: list[str]) -> Fields | None:
    label = r"(?:(?:the|a|an|our|these|any of)(?: (?!like|such|without|not|about|than|or)[\w-]+){0,3} |words? )?"
    say = r"(?:says?|saying|uses?|using|mentions?|mentioning|includes?|contains?|write)"
    if found := regex.fullmatch(
        rf"(?:(starts?|begins?|opens?)|ends?|closes?|finish(?:es)?|signs? off) with {label}§", text
    ):
        return {"kind": "starts_with" if found[1] else "ends_with", "text": terms[0]}
    if regex.fullmatch(
        rf"(?:{say} |keep |quote )?(?:{label}§ (?:verbatim|exactly|word for word)|(?:the )?exact\w* (?:\w+ )?§)", text
    ):
        return {"kind": "verbatim", "text": terms[0]}
    if regex.fullmatch(
        rf"(?:{say} )?(?:the |these )?(?:headings?|sections?):? {_TERMS}(?:,? in (?:that |this )?order)?", text
    ):
        return {"kind": "headings", "titles": terms}
    if regex.fullmatch(rf"(?:{_NOT}|avoids?|without|ban)(?: {say})? {label}{_TERMS}", text):
        return {"kind": "avoids", "terms": terms}
    found = regex.fullmatch(
        rf"(?:{say}|names?) {label}{_TERMS}(?: (?P<how>at least |at most |exactly )?(?P<n>\d+) times)?", text
    )
    if found and " or " not in text:
        times = int(found["n"] or 1)
        bounds = {"at most ": {"min": 0, "max": times}, "exactly ": {"min": times, "max": times}}
        return {"kind": "includes", "terms": terms, **bounds.get(found["how"], {"min": times})}
    return None


def _unquoted_check(text: str) -> Fields | None:
    """Without quotes, only "say", "the word" or a figure shows that the words themselves are meant."""
    not_a_term = r"(?:any|some|no)(?:thing|one|where)?|it|that|this|why|how|what|too|much|more|ever|please|again"
    word = rf"(?P<term>(?!(?:{not_a_term})\b)[\w$€£%'-]+)"
    words = rf"{word}(?:(?:,? (?:or|and|nor) |, ?){word})*"
    avoid = (
        rf"(?:{_NOT} (?:say|(?:use|write|include|mention) the words?)|(?:avoid|no|without) the words?|banned words):? "
    )
    if found := regex.fullmatch(avoid + words, text, regex.I):
        return {"kind": "avoids", "terms": found.captures("term")}
    verb = r"(?:must |should |always )?(?:mentions?|includes?|uses?|contains?)"
    figure = r"(?:the \w+,? (?:of )?)?(?P<term>\p{Sc}\d[\d.,]*|\d[\d.,]*%|https?://\S+)"
    found = regex.fullmatch(rf"{verb} (?:the (?:key)?words?:? {words}|{figure})", text, regex.I)
    if found and " or " not in text.lower():
        return {"kind": "includes", "terms": found.captures("term")}
    if found := regex.fullmatch(
        r"(?:(?:use|include|has|have) )?(?:the |these )?(?:headings|sections): (.+)", text, regex.I
    ):
        titles = regex.split(r",? and |[,;] ?", found[1])
        if len(titles) > 1 and all(title[:1].isupper() for title in titles):
            return {"kind": "headings", "titles": titles}
    return None
