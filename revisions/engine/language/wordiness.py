"""English phrases that a shorter one, or none, can replace in any sentence."""

import regex

from revisions.engine.text import prose
from revisions.engine.text.edits import Edit

_SHORTER = {
    "in order to": "to",
    "so as to": "to",
    "due to the fact that": "because",
    "despite the fact that": "although",
    "in the event that": "if",
    "in such a way that": "so that",
    "at this point in time": "now",
    "prior to": "before",
    "with regard to": "about",
    "a large number of": "many",
    "a wide range of": "many",
    "a wide variety of": "many",
    "a variety of": "various",
    "each and every": "every",
    "make use of": "use",
    "makes use of": "uses",
    "is able to": "can",
    "are able to": "can",
    "has the ability to": "can",
    "by means of": "by",
    "by using": "using",
    "on a daily basis": "daily",
    "a total of": "",
    "it should be noted that": "",
    "it is worth noting that": "",
    "needless to say,": "",
    "basically": "",
    "actually": "",
    "really": "",
    "very": "",
}
# "Not very good" isn't "not good", "the very day" isn't "the day", and "a prior to learn" is no time.
_WORDY = regex.compile(
    rf"(?<!\b(?:not|no|never|an?|the|this|\w+n['’]t) |[\w-])(?P<phrase>{'|'.join(_SHORTER)})"
    r" (?!much\b)(?P<next>[\w\p{Sc}])",
    regex.IGNORECASE,
)


def plainer(text: str) -> list[Edit]:
    """Nothing in a quotation, since those words are someone else's."""
    edits = []
    for found in _WORDY.finditer(prose.masked(text)):
        line = prose.straight(text[text.rfind("\n", 0, found.start()) + 1 : found.start()])
        if not line.count('"') % 2 and not line.lstrip().startswith(">"):
            new = f"{_SHORTER[found['phrase'].lower()]} {found['next']}".lstrip()
            new = new[0].upper() + new[1:] if found[0][0].isupper() else new
            edits.append(Edit(start=found.start(), end=found.end(), text=new))
    return edits
