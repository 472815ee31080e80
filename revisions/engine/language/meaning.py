"""What code can tell about whether a sentence still says the same. It knows English only."""

import regex

from revisions.engine.language.facts import facts_of
from revisions.engine.text import prose

NEGATIONS = r"no|not|never|none|nor|neither|without|cannot|\w+n['’]t"
# "Don't hesitate to ask" may become "ask", but not "hesitate to ask".
_NEGATION = regex.compile(rf"\b(?:(?:{NEGATIONS})(?! hesitate)|(?<!\b(?:{NEGATIONS}) )hesitate)\b", regex.IGNORECASE)
_MARKS = regex.compile(r"[*`\[\]\"“]|(?<!\w)['‘]")
_GLUE = regex.compile(
    "a|an|the|of|in|on|at|to|for|from|by|with|as|and|or|but|that|which|who|it|we|they|is|are|was|were|has|have|had|be"
)
_ONLY_ENGLISH = regex.compile(r"\b(?:the|and|that|with|this|are|you|have|from|which|it|to|they|our)\b", regex.I)


def is_english(text: str) -> bool:
    return 20 * len(_ONLY_ENGLISH.findall(text)) >= len(text.split())


def content_words(text: str) -> set[str]:
    words = (word for word in regex.findall(r"\w+", text.lower()) if not _GLUE.fullmatch(word))
    return set(map(prose.stem, words))


def keeps_the_sense(old: str, new: str) -> bool:
    """Whether a reworded sentence is still that sentence: most of its words, its figures, and no "not" more or less."""
    had, has = content_words(old), content_words(new)
    near = 2 * len(had & has) >= len(had) - 2 and len(old) / 2 - 10 <= len(new) <= 1.5 * len(old) + 30
    same_figures = all(fact in facts_of(new) for fact in facts_of(old) if fact.kind in ("number", "date", "link"))
    negated_alike = len(_NEGATION.findall(old)) == len(_NEGATION.findall(new))
    return bool(has) and near and same_figures and negated_alike and _MARKS.findall(old) == _MARKS.findall(new)
