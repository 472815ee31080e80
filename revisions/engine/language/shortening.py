"""What may be deleted from a text without putting words in its author's mouth.

Asked to shorten, a small model paraphrases, and "may take 15 years" becomes "took 15 years" with every number intact.
"""

import regex
from rapidfuzz.distance import Indel, Opcode

from revisions.engine.language.facts import facts_of
from revisions.engine.language.meaning import NEGATIONS, content_words
from revisions.engine.text import prose

_TOKEN = regex.compile(r"\s*(?:\w+(?:['’.,-]\w+)*|\S)")
# Without one of these, a claim is a different claim.
_LOAD_BEARING = regex.compile(
    rf"\b(?:{NEGATIONS}|and|or|but|however|indicated?|shown|potentially|usually|generally|typically|largely|relatively"
    r"|nominally|previously|formerly|(?:stop|avoid|prevent)\w*|may|might|could|must|should|only|if|unless|except|until"
    r"|after|before|than|about|roughly|approximately|nearly|almost|least|up to|little|few|some|mostly|mainly|often"
    r"|rarely|likely|unlikely|suggests?|estimates?|estimated|alleged|allegedly|reportedly|according|said|says|claims?"
    r"|claimed|average|hardly|barely|scarcely|partly|partially|possibly|probably|apparently|seemingly|falsely|wrongly"
    r"|(?:fail|refus|den|declin|ceas|lack|unabl|appear|seem|plan|hop|tr|attempt)(?:e|s|es|ed|ing|y|ies|ied)?)\b",
    regex.IGNORECASE,
)
# Past this many words of substance, a shorter sentence is a summary, and may say something else.
_MOST_LOST = 3
# The shapes of passage that an English sentence survives losing. "§" marks where the passage starts.
_DETACHABLE = regex.compile(
    r"§(?:in order|it (?:is|should be) [\w ]+ that|(?!(?:in|on|at|by|for|from|during|since|as)\b)\w+(?: \w+)?,)"
    r"|.*§ ?(?:\w+ly|very|quite|rather|just|also|much|at all|in order|an? (?:\w+ ){1,2}of|, (?:\w+ ){0,3}\w+,)",
    regex.IGNORECASE,
)
_IMPLIED = regex.compile(r"that|(?:that|which|who) (?:is|are|was|were)(?: an?| the)?")


def safe_shortening(sentence: str, suggestion: str) -> str:
    """The suggestion if it only leaves words out; else the sentence less the fillers that the suggestion left out."""
    if _says_nothing_new(sentence, suggestion) and _keeps_the_claim(sentence, suggestion):
        return suggestion
    old, new = _TOKEN.findall(sentence), _TOKEN.findall(suggestion)
    blocks = Indel.editops(*([token.strip().lower() for token in tokens] for tokens in (old, new))).as_matching_blocks()
    kept = list(old)
    i = j = 0
    for block in blocks:
        passage = ("…§" if i else "§") + "".join(old[i : block.a])
        if block.size and block.b == j and _DETACHABLE.fullmatch(passage):
            trial = [*kept[:i], *[""] * (block.a - i), kept[block.a] if i else new[0], *kept[block.a + 1 :]]
            kept = trial if _keeps_the_claim(sentence, "".join(trial)) else kept
        i, j = block.a + block.size, block.b + block.size
    return "".join(kept)


def _says_nothing_new(sentence: str, suggestion: str) -> bool:
    whole = "\n" not in suggestion and suggestion[-1:] == sentence[-1:]
    old, new = content_words(sentence), content_words(suggestion)
    lost = old - new - content_words(" ".join(regex.findall(r"\b\w+ly\b", sentence)))
    rest = iter(_words(sentence))
    in_order = all(word in rest for word in _words(suggestion))
    fewer = len(suggestion) < len(sentence) and len(lost) <= min(_MOST_LOST, len(new))
    return whole and in_order and fewer and not _is_telegraphic(sentence, suggestion)


def _is_telegraphic(sentence: str, suggestion: str) -> bool:
    """It lost a "to", an "in the" or a hyphen from between words that stay."""
    old = _words(sentence)
    gaps = [(gap.src_start, " ".join(old[gap.src_start : gap.src_end])) for gap in _deletions(old, _words(suggestion))]
    return any(start and not content_words(lost) and not _IMPLIED.fullmatch(lost) for start, lost in gaps)


def _deletions(old: list[str], new: list[str]) -> list[Opcode]:
    return [step for step in Indel.opcodes(old, new) if step.tag == "delete"]


def _words(sentence: str) -> list[str]:
    return ["a" if word == "an" else word for word in regex.findall(r"\w+|[^\w\s,]", prose.straight(sentence).lower())]


def _keeps_the_claim(old: str, new: str) -> bool:
    def anchors(text: str) -> list[str]:
        return [*_LOAD_BEARING.findall(text.lower()), *regex.findall(r"[*_`\[\]]", text)]

    def figures(text: str) -> list[str]:
        return regex.findall(r"\d+", text)

    same_facts = all(fact in facts_of(new) for fact in facts_of(old)) and figures(old) == figures(new)
    return same_facts and anchors(old) == anchors(new)
