"""The passages that a text could lose whole, and still say nothing that its author didn't.

A small model's choice of what matters least is close to chance, so whatever it must not choose isn't on offer.
"""

from collections import Counter
from collections.abc import Iterator

import regex

from revisions.engine.language.facts import facts_of
from revisions.engine.language.meaning import NEGATIONS, content_words
from revisions.engine.text import prose
from revisions.engine.text.edits import Edit, deletion

MOST_SENTENCES = 400

_QUALIFIES = (
    rf"{NEGATIONS}|however|but|although|though|despite|unless|except|only|if|must|should|avoid|always|warning"
    r"|according|alleged\w*|reportedly|said|says|claim(?:s|ed)|den(?:y|ies|ied)"
)
_QUALIFIER = regex.compile(
    rf"\b(?:{_QUALIFIES}|may|might|could|assuming|provided|depending|excluding|adjusted|knowledge)\b", regex.I
)
_CAVEAT_OR_POINT = regex.compile(
    rf"\b(?:{_QUALIFIES}|(?-i:I)|you|your|recommend|please|therefore"
    r"|(?:show|indicate|suggest|find|conclude)(?:s|e?d)? that"
    r"|(?:we|this \w+) (?:\w+ ){0,2}?(?:propose|present|introduce|construct|develop)s?)\b",
    regex.IGNORECASE,
)
_WARNING = regex.compile(r"\b(?:never|must|do not|don['’]t|warning|danger\w*|caution)\b", regex.IGNORECASE)
# A command, the other side of an argument, or the circumstances in which what follows holds.
_NEEDED = regex.compile(
    r"(?:Do|Be|Keep|Make|Take|Run|Use|Check|Call|Stop|Turn|Read|Send|Bring|Store|Wear|Remove|Ensure|Remember|Pay"
    r"|Others?|Another|Second(?:ly)?|In contrast|After|Before|When|Once|Given|Under|Suppose)\b"
)
_LEANS_BACK = regex.compile(
    r"(?:Its?|They|Their|This|That|These|Those|Such|Both|He|She|His|Her|However|Instead|But|Yet|So|Thus|Hence|Then"
    r"|Therefore|Otherwise|Second(?:ly)?|Third(?:ly)?|Another|Others?|If so|For (?:example|instance)|In particular"
    r"|In contrast|As a result|In other words|Specifically|\w+ then)\b(?! is worth| should be)"
)
_REFERS_BACK = regex.compile(
    r"(?:\b(?:this|these|those|such)|(?<=^\W*(?:\S+ ){0,6})(?:the|our)) ((?:[\w-]+ )?[\w-]+)", regex.IGNORECASE
)
_RESTATES = regex.compile(r"(?:In other words|That is|Put (?:simply|differently)|In short),")
_CLAUSE = r"(?:[^,;:()\n]|(?<=\d),(?=\d))+?"
_VERB = r"(?:is|are|was|were|has|have|had|can|will|do|does|did)\b"
# Short and with no verb, or they may run on into the sentence's own predicate.
_EXAMPLES = rf"(?:(?!{_VERB})[^\s,;:()]+ ){{0,7}}?(?!{_VERB})[^\s,;:()]+?"
_TO_THE_END = r"(?= ?[.!]$)"
# Each is grammatically optional, and only adds a detail or an example.
_ASIDES = regex.compile(
    r" \((?:e\.g\.|i\.e\.|aka|see|such as|for example|also),? [^()\n]+\)"
    rf"|(?<=\b[A-Z]{{2,}}\)?) ?, (?:an?|often) (?![^,]* {_VERB}|.* and ){_CLAUSE}"
    rf"(?: ?,(?= (?:to |{_VERB}))|{_TO_THE_END})"
    rf"| ?, (?:and (?:we|they|it|this|then|thus|so|in turn|also)|since|because|as well as|along with|thanks to)"
    rf" {_CLAUSE}{_TO_THE_END}"
    rf"|(?<=(?:\S+ ){{7}}\S*[^\s,]) (?:because of|in order to|and thereby|and thus|by using) (?=\w+ \w+ \w)"
    rf"{_CLAUSE}{_TO_THE_END}"
    rf"| ?, (?:which|who|where) {_CLAUSE}(?: ?,(?= {_VERB})|(?= ?(?:;|, (?:but|while|and we) ))|{_TO_THE_END})"
    rf"| ?; (?:that|this|it) {_CLAUSE}{_TO_THE_END}"
    rf"| ?, (?:such as|including|especially|particularly|namely) {_EXAMPLES}(?: ?,(?= {_VERB})|{_TO_THE_END})"
    rf"| ?, (?:thus |thereby )?(?!during|\w*thing)[a-z]{{3,}}ing (?=(?:the|an?|its?|their|them|to|us|that|for) )"
    rf"{_CLAUSE}{_TO_THE_END}"
    rf"|(?<=(?:\S+ ){{7}}\S*[^\s,]) (?:as well as|such as) {_EXAMPLES}{_TO_THE_END}"
    r"|^(?P<opener>(?:In (?:this|our) (?:work|paper|study|article)|In addition|Additionally|Furthermore|Moreover|Also"
    r"|Indeed|In fact|In particular|Specifically|Overall|Finally|Notably|Importantly|Interestingly|Of course"
    r"|(?:To|In order to|With the aim of|Motivated by|Inspired by|Equipped with|Via|Through|Leveraging"
    rf"|Building on) {_CLAUSE}(?= ?, (?:we|they) )) ?, )"
    r"(?=(?:we|this|the|our|it|an?|they) )"
)


def spare_passages(text: str) -> list[Edit]:
    """Deletions, the least costly first: asides, then sentences by how much of them is said elsewhere."""
    asides = [edit for span in prose.sentence_spans(text)[:MOST_SENTENCES] for edit in _asides(text, span)]
    return [*asides, *spare_sentences(text)]


def spare_sentences(text: str) -> list[Edit]:
    """Never the first, a caveat, a command, the only mention of a fact, or one that a later sentence leans on."""
    spans, found = prose.sentence_spans(text)[: MOST_SENTENCES + 1], []
    uses = Counter(word for start, end in spans for word in content_words(text[start:end]))
    for before, span, after in zip(spans[: MOST_SENTENCES - 1], spans[1:], [*spans[2:], None], strict=False):
        sentence, edit = text[span.start : span.end], deletion(text, span)
        follows = after if after and _adjoins(text, span, after) else None
        if (
            (follows or _adjoins(text, before, span))
            and not (_CAVEAT_OR_POINT.search(sentence) or _NEEDED.match(sentence))
            and not (after and _LEANS_BACK.match(text, after.start))
            and not text[before.start : before.end].endswith(("?", ":"))
            and _leaves_the_rest_whole(text, edit)
        ):
            own = content_words(sentence)
            elsewhere = sum(uses[word] > 1 for word in own) / max(len(own), 1)
            found.append((1 if _RESTATES.match(sentence) else elsewhere, edit))
    return [edit for _, edit in sorted(found, key=lambda pair: -pair[0])]


def spare_bullets(text: str) -> list[Edit]:
    """The last first, and no warning. Of a numbered list only the last, or a number would be missing."""
    items = prose.structure(text).bullets[::-1][:MOST_SENTENCES]
    return [
        deletion(text, item)
        for item in items
        if item == items[0] or not text[slice(*item)].lstrip()[0].isdigit()
        if not _WARNING.search(text, *item)
    ]


def _adjoins(text: str, one: prose.Span, other: prose.Span) -> bool:
    return bool(regex.fullmatch(r"[ \t]*(?:\r?\n)?", text[one.end : other.start]))


def _asides(text: str, sentence: prose.Span) -> Iterator[Edit]:
    # The pattern looks ahead and behind from every comma, and no real sentence is longer.
    for found in _ASIDES.finditer(text[slice(*sentence)]) if sentence.end - sentence.start <= 1000 else ():
        start, end = (sentence.start + offset for offset in found.span())
        edit = Edit(start=start, end=end, text="")
        if found["opener"]:
            edit = Edit(start=start, end=end + 1, text=text[end].upper())
        if not _QUALIFIER.search(found[0]) and _leaves_the_rest_whole(text, edit):
            yield edit


def _leaves_the_rest_whole(text: str, edit: Edit) -> bool:
    """It takes no fact with it, no half of a pair of marks, and nothing that "this method" further on means."""
    passage, before, after = text[edit.start : edit.end], text[: edit.start], text[edit.end :]
    if regex.search(r"[\d`\[]", passage):
        return False
    if any(fact.text not in before and fact.text not in after for fact in facts_of(passage)):
        return False
    in_a_quotation = prose.straight(before.rpartition("\n")[2]).count('"') % 2
    if in_a_quotation or any(prose.straight(passage).count(mark) % 2 for mark in '"*_'):
        return False
    referred_to = content_words(" ".join(_REFERS_BACK.findall(" ".join(after[:400].split()[:45]))))
    earlier = before.lower()
    return all(word in earlier for word in referred_to & content_words(passage))
