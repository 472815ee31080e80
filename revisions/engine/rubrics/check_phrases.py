"""Reads a phrase such as "under 120 words" as the fields of a check, but only if all of it is understood."""

from typing import Any, get_args

import regex

from revisions.engine.language.limits import in_digits, read_limit
from revisions.engine.rubrics.checks.language import language_code
from revisions.engine.rubrics.checks.style import MarkName
from revisions.engine.text import prose

Fields = dict[str, Any]

SOFT = regex.compile(r"[\s,(]{0,9}\b(?:ideally|preferably|if possible)\b[\s,:)]*", regex.I)
QUOTED = regex.compile(r"(?<!\w)(?:\"([^\"]+)\"|'(.{1,2000}?)'(?!\w)|`([^`]+)`|« ?([^«»]+?) ?»)")
# Only a name for the whole text: "the title is under 10 words" says nothing about the text's length.
_WHOLE = (
    r"(?:it|this|the (?:whole )?(?:text|thing|piece|draft|summary|abstract|e-?mail|note|post|article|essay|letter"
    r"|answer|reply|response|tweet|message|length|result|output))"
)
_OPENING = regex.compile(
    rf"(?:(?:please|always|{_WHOLE}|keep|make|limit|shorten|cut|must(?! not| never)|should(?! not| never)|has to"
    r"|needs to|be|is|has|have|use|write|stay|fit|aim for|at(?= an? )|in|to|length|format|total|a total of) )*"
)
_NOT = r"(?:(?:must|should|do|does|can) ?(?:not|n't)|must never|should never|never|not|no|dont)"
_LARGER = r"(?:(?:be |go |use |have )?(?:(?:more|longer|higher) than|over|above)|(?:to )?exceed(?:ing)?)"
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
    "hash ?tags?": "hashtags",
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
    if check := _count_check(bare):
        return check
    lower = _in_digits(bare.lower())
    opening = _OPENING.match(lower)
    rest = lower[opening.end() :] if opening else lower
    said_in = bool(regex.search(r"\b(?:in|only|language)\b", lower))
    if terms:
        return _quoted_check(lower, terms) or _quoted_check(rest, terms)
    return _style_check(rest) or _form_check(rest, said_in=said_in) or _facts_check(lower) or _unquoted_check(bare)


def _in_digits(text: str) -> str:
    text = in_digits(regex.sub(r"\btwice\b", "2 times", regex.sub(r"\bonce\b", "1 times", text)))
    return " ".join(regex.sub(r"(?<=max|min|approx)\.|(?<!headings?|sections?):|[()]", " ", text).split())


def _count_check(text: str) -> Fields | None:
    return {"kind": limit.kind, **limit.bounds} if (limit := read_limit(text)) else None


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
    if regex.fullmatch(rf"{never} (?:bullets?(?:[ -]points?)?|list items?)", text):
        return {"kind": "bullets", "max": 0}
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
    # With no noun between, 'a "call to action"' is a kind of thing, and not those very words.
    noun = r" (?!like|such|without|not|about|than|or)[\w-]+"
    label = rf"(?:(?:the|our|these|any of)(?:{noun}){{0,3}} |an?(?:{noun}){{1,3}} |words? )?"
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
    examples = r"(?:\w+ )?(?:\w*words|phrases|terms|expressions|jargon|clichés),? (?:like|such as) "
    preferring = rf"(?:{say} §,? (?:not|never|instead of|rather than)|prefers? § (?:over|to)) §"
    if found := regex.fullmatch(rf"({preferring})|(?:replace|change) § (?:with|to|by) §", text):
        use, avoid = terms if found[1] else terms[::-1]
        return {"kind": "terminology", "swaps": [{"avoid": avoid, "use": use}]}
    if regex.fullmatch(rf"(?:leaves? out|omit|cut out) {label}{_TERMS}", text):
        return {"kind": "terminology", "swaps": [{"avoid": term, "use": ""} for term in terms]}
    if regex.fullmatch(rf"(?:{_NOT}|avoids?|without|ban)(?: {say})? (?:{label}|{examples}){_TERMS}", text):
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
