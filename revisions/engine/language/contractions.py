"""English phrases that can be spelt with a contraction or without."""

from collections.abc import Sequence

import regex

from revisions.engine.text import prose

_VERBS = "do", "does", "did", "is", "are", "was", "were", "has", "have", "would", "could", "should"
_PLURAL = "we", "you", "they"
_IN_FULL = {
    **{f"{verb}n't": f"{verb} not" for verb in _VERBS},
    **{f"{who}'re": f"{who} are" for who in _PLURAL},
    **{f"{who}'ll": f"{who} will" for who in ("i", *_PLURAL)},
    **{f"{who}'ve": f"{who} have" for who in ("i", *_PLURAL)},
    "can't": "cannot",
    "won't": "will not",
    "i'm": "i am",
    "it's": "it is",
}
_OTHER = _IN_FULL | {long: short for short, long in _IN_FULL.items()}
_EITHER = regex.compile(rf"\b(?:{'|'.join(_OTHER)})\b")


def with_other_spellings(phrases: Sequence[str]) -> list[str]:
    """“Don't hesitate” is also “do not hesitate”. Whoever names “don't” alone means that spelling."""
    given = [prose.folded(phrase).lower() for phrase in phrases]
    others = dict.fromkeys(_EITHER.sub(lambda found: _OTHER[found[0]], one) for one in given if one not in _OTHER)
    return [*phrases, *(other for other in others if other not in given)]
