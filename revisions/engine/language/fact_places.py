"""Where in a text's source each of its facts stands."""

import regex

from revisions.engine.language.facts import Fact, facts_of
from revisions.engine.text import prose
from revisions.engine.text.prose import Span

# As in "(1) this and (2) that".
_COUNTER = regex.compile(r"(?:\(|(?<=[:;,]) )\d\) ")
Located = tuple[Span, Fact]


def located_facts(markdown: str) -> list[Located]:
    source, located = prose.straight(markdown), []
    reached: dict[tuple[str, str], int] = {}
    for fact in facts_of(markdown).occurrences:
        earliest = max(fact.near.start, reached.get((fact.kind, fact.text), 0))
        start = source.find(fact.text, earliest, fact.near.end)
        while start > 0 and fact.text[0].isdigit() and source[start - 1].isdigit():
            start = source.find(fact.text, start + 1, fact.near.end)
        if start >= 0:
            place = Span(start, start + len(fact.text))
        else:  # A line break, emphasis or an escape runs through it.
            loose = regex.compile(r"[\W_]*+".join(map(prose.literal, regex.findall(r"[^\W_]+", fact.text))))
            match = loose.search(source, earliest, fact.near.end)
            place = Span(*match.span()) if match else fact.near
        reached[fact.kind, fact.text] = place.end
        if not _COUNTER.match(source, max(place.start - 1, 0)):
            located.append((place, fact))
    return sorted(located, key=lambda pair: pair[0])
