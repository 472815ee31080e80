"""Reads a phrase such as "under 120 words" as the fields of a check, but only if all of it is understood."""

from typing import Any, get_args

import regex
from text_to_num import alpha2digit

from revisions.engine import prose
from revisions.engine.checks.language import language_code
from revisions.engine.checks.style import MarkName

Fields = dict[str, Any]

SOFT = regex.compile(r"[\s,(]*\b(?:ideally|preferably|if possible)\b[\s,:)]*", regex.I)
QUOTED = regex.compile(r"(?<!\w)(?:\"([^\"]+)\"|'(.+?)'(?!\w)|`([^`]+)`|«\s*(.+?)\s*»)")
# Only a name for the whole text: "the title is under 10 words" says nothing about the text's length.
_WHOLE = (
    r"(?:it|this|the (?:whole )?(?:text|thing|piece|draft|summary|abstract|e-?mail|note|post|article|essay|letter"
    r"|answer|reply|response|tweet|message|length|result|output))"
)
_OPENING = regex.compile(
    rf"(?:(?:please|always|{_WHOLE}|keep|make|limit|shorten|cut|must(?! not| never)|should(?! not| never)|has to"
    r"|needs to|be|is|has|have|use|write|stay|fit|aim for|in|to|length|format|total|a total of) )*"
)
UNITS = {
    "words": r"words?",
    "characters": r"characters?|chars?",
    "sentences": r"sentences?",
    "paragraphs": r"paragraphs?|paras?",
    "bullets": r"bullets?(?:[ -]points?)?|list items?",
}
UNIT = "(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in UNITS.items()) + ")"
_NOT = r"(?:(?:must|should|do|does|can) ?(?:not|n't)|must never|should never|never|not|no|dont)"
_LARGER = r"(?:(?:be |go |use |have )?(?:(?:more|longer|higher) than|over|above)|(?:to )?exceed(?:ing)?)"
_SMALLER = r"(?:less|fewer|shorter) than"
_RANGES = [
    rf"(?:between |from )?(?P<min>\d+) ?(?:-|–|—|to|and|or) ?(?P<max>\d+){UNIT}",
    rf"(?:at least|min|minimum(?: of)?) (?P<min>\d+)(?:{UNIT})?,? (?:and |but )?"
    rf"(?:at most|max|maximum(?: of)?|no more than) (?P<max>\d+){UNIT}",
    rf"(?:under|below|(?:less|fewer|shorter) than|<) ?(?P<below>\d+){UNIT}",
    rf"(?:over|above|(?:more|longer) than|>) ?(?P<above>\d+){UNIT}",
    rf"(?:at most|(?:a )?max(?:imum)?(?: length)?(?: of)?|up to|within|{_NOT} {_LARGER}|<=|≤) ?(?P<max>\d+){UNIT}",
    rf"(?P<max>\d+){UNIT},? (?:at (?:the )?most|max(?:imum)?|or (?:less|fewer|under)|tops|limit)",
    rf"(?P<max>\d+) (?:at most|or (?:less|fewer)|max){UNIT}",
    rf"(?:at least|(?:a )?min(?:imum)?(?: length)?(?: of)?|{_NOT} {_SMALLER}|>=|≥) ?(?P<min>\d+){UNIT}",
    rf"(?P<min>\d+)(?:{UNIT},? (?:at least|min(?:imum)?|or more)|(?:\+| or more){UNIT})",
    rf"(?:about|around|roughly|approx(?:imately)?|~) ?(?P<about>\d+){UNIT}",
    rf"(?:exactly |only |just )?(?P<exact>\d+){UNIT}(?: exactly| only)?",
    rf"(?:max(?:imum)? ?{UNIT}(?: count)?|{UNIT} limit(?: of| is)?) (?P<max>\d+)",
]
_MARKED = {
    "placeholders": "placeholders?",
    "highlights": "highlights?|highlighted (?:sections?|phrases?)",
    "capital_words": "words? in (?:all )?(?:capitals|caps)|all[ -]caps",
}
_SPELLINGS = {
    "commas?": "commas",
    "semi-?colons?": "semicolons",
    "colons?": "colons",
    "em[ -]?dash(?:es)?": "em dashes",
    "exclamations?(?: (?:mark|point)s?)?": "exclamation marks",
    "question marks?": "question marks",
    "emojis?": "emoji",
    "(?<!square )(?:round )?brackets": "parentheses",
    "mandarin": "chinese",
    "headline": "title",
    r"p\.?s\.?": "postscript",
}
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


def check_fields(line: str) -> Fields | None:
    line = prose.folded(line)
    terms = [next(filter(None, groups)) for groups in QUOTED.findall(line)]
    bare = regex.sub(r",? (?:ever|please|anywhere)$", "", SOFT.sub(" ", QUOTED.sub("§", line)).strip(" .!;,*"))
    lower = _in_digits(bare.lower())
    opening = _OPENING.match(lower)
    rest = lower[opening.end() :] if opening else lower
    said_in = bool(regex.search(r"\b(?:in|only|language)\b", lower))
    if terms:
        return _quoted_check(lower, terms) or _quoted_check(rest, terms)
    return (
        _count_check(rest)
        or _style_check(rest)
        or _form_check(rest, said_in=said_in)
        or _facts_check(lower)
        or _unquoted_check(bare)
    )


def _in_digits(text: str) -> str:
    text = regex.sub(r"\ba single\b|\bsingle\b|\ba(?= hundred| thousand)", "one", text)
    text = alpha2digit(regex.sub(r"\btwice\b", "2 times", regex.sub(r"\bonce\b", "1 times", text)), "en", 0)
    text = regex.sub(r"(?<=\b\d{1,3}(?:[,.' ]\d{3})*)[,.' ](?=\d{3}\b)", "", text)
    text = regex.sub(r"\b(\d{1,6}(?:\.\d)?)k\b", lambda found: str(round(float(found[1]) * 1000)), text)
    return " ".join(regex.sub(r"(?<=max|min|approx)\.|(?<!headings?|sections?):|[()]", " ", text).split())


def _count_check(text: str) -> Fields | None:
    text = regex.sub(r" (?:long|in (?:total|length|all)|total|overall|please|(?:including|with) spaces)$", "", text)
    if found := regex.fullmatch(rf"{UNIT}(?: count)? (.*\d)", text):
        unit = next(kind for kind in UNITS if found[kind])
        if check := _count_check(f"{found[len(found.groups())]} {unit}"):
            return check
    if regex.fullmatch(rf"{_NOT}(?: use)? (?:{UNITS['bullets']})", text):
        return {"kind": "bullets", "max": 0}
    joined = regex.sub(rf"[ -](?=(?:{'|'.join(UNITS.values())})\b)", "", text)
    for pattern in _RANGES:
        if found := regex.fullmatch(pattern, joined):
            given = {name: value for name, value in found.groupdict().items() if value}
            kinds = [kind for kind in UNITS if given.pop(kind, None)]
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


def _form_check(text: str, *, said_in: bool) -> Fields | None:
    """Punctuation, letter case, language, and the parts that a text has. "Polish" is a language only if `said_in`."""
    for spelling, name in _SPELLINGS.items():
        text = regex.sub(rf"\b(?:{spelling})(?!\w)", name, text)
    mark = f"(?P<mark>{'|'.join(get_args(MarkName))})"
    never = rf"(?:{_NOT}|avoid|without)(?: use| leave)?(?: any| an?)?"
    if found := regex.fullmatch(rf"{never} (?:{mark}(?:,? (?:or|and|nor) |, )?)+", text):
        return {"kind": "punctuation", "marks": list(dict.fromkeys(found.captures("mark")))}
    if (found := regex.fullmatch(rf"(.+) {mark}", text)) and (limits := _count_check(f"{found[1]} sentences")):
        return {"kind": "punctuation", "marks": [found["mark"]], "max": limits["max"]} if "min" not in limits else None
    text = regex.sub(r"^highlight (.+?) (?:key )?(?:phrases?|words?|sections?)$", r"\1 highlights", text)
    for kind, name in _MARKED.items():
        if regex.fullmatch(rf"{never} \[?(?:{name})\]?(?: left| text)?", text):
            return {"kind": kind, "max": 0}
        if (found := regex.fullmatch(rf"(?:include |contain )?(.+) (?:{name})", text)) and (
            limits := _count_check(f"{found[1]} sentences")
        ):
            return {**limits, "kind": kind}
    only = r"(?:(?:all|only|entirely|everything|in) )*"
    if regex.fullmatch(rf"{only}lower[ -]?case(?: letters)?(?: only)?|{never} (?:capital letters|capitals|caps)", text):
        return {"kind": "lower_case"}
    if regex.fullmatch(rf"{only}(?:upper[ -]?case(?: letters)?|capital letters|capitals|caps)(?: only)?", text):
        # "Use capitals" may mean where they belong.
        return {"kind": "upper_case"} if regex.search(r"all|only|entirely|everything|upper", text) else None
    having = "include|add|give it|with|needs?"
    if regex.fullmatch(rf"(?:(?:{having}|(?:start|begin|open)s? with) )?a title", text):
        return {"kind": "title"}
    if regex.fullmatch(rf"(?:(?:{having}|(?:end|close)s? with) )?a postscript", text):
        return {"kind": "postscript"}
    found = regex.fullmatch(rf"(?:(?:written|answer|reply|respond|language) )?{only}(\p{{L}}+)(?: only)?", text)
    code = found and said_in and language_code(found[1])
    return {"kind": "language", "language": code} if code else None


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
    preferring = rf"(?:{say} §,? (?:not|never|instead of|rather than)|prefers? § (?:over|to)) §"
    if found := regex.fullmatch(rf"({preferring})|(?:replace|change) § (?:with|to|by) §", text):
        use, avoid = terms if found[1] else terms[::-1]
        return {"kind": "terminology", "swaps": [{"avoid": avoid, "use": use}]}
    if regex.fullmatch(rf"(?:leaves? out|omit|cut out) {label}{_TERMS}", text):
        return {"kind": "terminology", "swaps": [{"avoid": term, "use": ""} for term in terms]}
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
