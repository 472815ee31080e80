"""What may be deleted from a text without putting words in its author's mouth.

Asked to shorten, a small model paraphrases, and "may take 15 years" becomes "took 15 years" with every number intact.
"""

import regex
from rapidfuzz.distance import Indel

from revisions.engine.facts import facts_of

_TOKEN = regex.compile(r"\s*(?:\w+(?:['’.,-]\w+)*|\S)")
# Without one of these, a claim is a different claim.
_LOAD_BEARING = regex.compile(
    r"\b(?:no|not|never|none|nor|neither|without|cannot|\w+n['’]t|may|might|could|must|should|only|if|unless|except"
    r"|until|after|before|than|about|roughly|approximately|nearly|almost|least|up to|little|few|some|mostly|mainly"
    r"|often|rarely|likely|unlikely|suggests?|estimates?|estimated|alleged|allegedly|reportedly|according|said|says"
    r"|claims?|claimed|average|hardly|barely|scarcely|partly|partially|possibly|probably|apparently|seemingly|falsely"
    r"|wrongly|(?:fail|refus|den|declin|ceas|lack|unabl|appear|seem|plan|hop|tr|attempt)(?:e|s|es|ed|ing|y|ies|ied)?)\b",
    regex.IGNORECASE,
)
_MARKS = regex.compile(r"[*`\[\]\"“]|(?<!\w)['‘]")
_NOT = regex.compile(r"\b(?:no|not|never|none|nor|neither|without|cannot|\w+n['’]t)\b", regex.IGNORECASE)
# Past this many words of substance, a shorter sentence is a summary, and may say something else.
_MOST_LOST = 3
_GLUE = (
    "a|an|the|of|in|on|at|to|for|from|by|with|as|and|or|but|that|which|who|it|we|they|is|are|was|were|has|have|had|be"
)
# The shapes of passage that an English sentence survives losing. "§" marks where the passage starts.
_DETACHABLE = regex.compile(
    r"§(?:in order|it (?:is|should be) [\w ]+ that|(?!(?:in|on|at|by|for|from|during|since)\b)\w+(?: \w+)?,)"
    r"|.*§ ?(?:\w+ly|very|quite|rather|just|also|much|at all|in order|an? (?:\w+ ){1,2}of|, (?:\w+ ){0,3}\w+,)",
    regex.IGNORECASE,
)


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


def keeps_the_sense(old: str, new: str) -> bool:
    """Whether a reworded sentence is still that sentence: most of its words, its figures, and no "not" more or less."""
    had, has = content_words(old), content_words(new)
    near = 2 * len(had & has) >= len(had) - 2 and len(old) / 2 - 10 <= len(new) <= 1.5 * len(old) + 30
    same_figures = all(fact in facts_of(new) for fact in facts_of(old) if fact.kind in ("number", "date", "link"))
    marks = _MARKS.findall(old) == _MARKS.findall(new)
    return bool(has) and near and same_figures and marks and len(_NOT.findall(old)) == len(_NOT.findall(new))


def content_words(text: str) -> set[str]:
    words = (word for word in regex.findall(r"\w+", text.lower()) if not regex.fullmatch(_GLUE, word))
    return {regex.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word) for word in words}


def _says_nothing_new(sentence: str, suggestion: str) -> bool:
    whole = "\n" not in suggestion and suggestion[-1:] == sentence[-1:]
    old, new = content_words(sentence), content_words(suggestion)
    lost = [stem for stem in old - new if not stem.endswith("ly")]
    return whole and len(suggestion) < len(sentence) and new <= old and len(lost) <= min(_MOST_LOST, len(new))


def _keeps_the_claim(old: str, new: str) -> bool:
    def anchors(text: str) -> list[str]:
        return [*_LOAD_BEARING.findall(text.lower()), *regex.findall(r"[*_`\[\]]", text)]

    def figures(text: str) -> list[str]:
        return regex.findall(r"\d+", text)

    same_facts = all(fact in facts_of(new) for fact in facts_of(old)) and figures(old) == figures(new)
    return same_facts and anchors(old) == anchors(new)
