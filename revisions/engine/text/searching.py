"""Text as a search compares it, and the keys under which a full-text index finds it.

The databases' own tokenisers disagree, and none finds both part of a word and two Chinese characters. So a key is the
few bytes that start at each letter, and any part of a word is the beginning of some key. Keys only narrow the search.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import regex
from markdown_it.common.utils import unescapeAll

from revisions.engine.text import prose

KEY_BYTES = 8
LONGEST_SEARCH, MOST_TERMS = 200, 10
ENTRY_LENGTH, SHOWN = 4000, 160

_BETWEEN = "ǀ"  # A letter, to both databases.
_PUNCTUATION = ",.;:!?()，。"
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_ALIKE = str.maketrans("’‘ʼ“”-‐‑–—øłđı", "'''\"\"     oldi", "*_`~\\[]\u00ad\u200b")
_LINK_TARGET = re.compile(r"\]\(((?:[^()\]]|\([^()\]]*\))*)\)")
_SIGN = regex.compile(r"[^\p{L}\p{N}\p{M}\s.,]")
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_PARAGRAPH_END = re.compile(r"\n[ \t\r>]*\n")
_ITEM = re.compile(r"(?m)^[ \t]*(?:[-*+] |(\d{1,9})[.)] |\|)")
_QUOTATION_MARKS = re.compile(r"(?m)^[ \t>]+")


class Entry(NamedTuple):
    text: str
    """A paragraph to a line, and `folded` has the same lines."""
    folded: str
    keys: str


class Piece(NamedTuple):
    text: str
    found: bool


def fold(text: str) -> str:
    """Without letter case, accents or Markdown's marks. Links' targets go last, so that a phrase runs across them."""
    text = unescapeAll(text)
    return " ".join(_bare(" ".join([_LINK_TARGET.sub("", text), *_LINK_TARGET.findall(text)])).split())


def _bare(text: str) -> str:
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", letters).translate(_ALIKE)


def terms_of(search: str) -> list[str]:
    """Its words, and its phrases in quotation marks."""
    found = re.findall(r'["“]([^"“”]+)["”]|([^\s"“”]+)', search)
    return list(
        dict.fromkeys(filter(None, (fold(phrase or word.strip(_PUNCTUATION) or word) for phrase, word in found)))
    )[:MOST_TERMS]


def _key(letters: str) -> str:
    return letters.encode()[:KEY_BYTES].decode(errors="ignore")


def _joint(one: str, other: str) -> str:
    """Where two words meet, so that a rare phrase of common words is rare in the index too."""
    return f"{one[-2:]}{_BETWEEN}{other[:3]}"


def _keys_in(folded: str) -> set[str]:
    words = _WORD.findall(folded)
    within = {_key(word[at : at + KEY_BYTES]) for word in set(words) for at in range(len(word))}
    return within | set(starmap(_joint, pairwise(words))) | _signs_in(folded)


def _signs_in(folded: str) -> set[str]:
    return {f"{_BETWEEN * 2}{ord(sign):06x}" for sign in set(_SIGN.findall(folded))}


def prefixes_for(term: str) -> list[str]:
    """A text that has the term has a key that starts with each of these. They hold only letters and digits."""
    words = _WORD.findall(term)
    places = (
        (word, at) for word in words for at in range(len(word)) if not at or _key(word[at - 1 :]) != word[at - 1 :]
    )
    within = sorted({_key(word[at : at + KEY_BYTES]) for word, at in places}, key=lambda key: (-len(key), key))
    # A first word of one letter may be the end of any word.
    joints = [_joint(one, other) for n, (one, other) in enumerate(pairwise(words)) if n or one[1:]]
    return [*joints[:4], *(key for key in within[:4] if not joints or len(key) > 4), *sorted(_signs_in(term))[:2]]


def _paragraphs(text: str) -> Iterator[str]:
    """A list's items and a table's rows count too, so that changing one doesn't index them all again."""
    for block in map(str.strip, _PARAGRAPH_END.split(text)):
        starts, is_numbered = [0], False
        for item in _ITEM.finditer(block):
            # As in Markdown, a numbered list opens a block or starts at 1. Another number is a wrapped line's.
            if item[1] is None or (is_numbered := is_numbered or item[1] == "1" or not item.start()):
                starts.append(item.start())
        yield from (block[start:end].strip() for start, end in pairwise([*starts, len(block)]))


def entries(text: str, without: str = "") -> Iterator[Entry]:
    """Of the paragraphs that `without` lacks."""
    had, lines, length = set(_paragraphs(without)), list[str](), 0
    for paragraph in dict.fromkeys(one for one in _paragraphs(text) if one not in had):
        whole = " ".join(_QUOTATION_MARKS.sub("", paragraph).split())
        # The parts of a long one overlap, so that no phrase is cut in two.
        for start in range(0, len(whole), ENTRY_LENGTH):
            lines.append(whole[start : start + ENTRY_LENGTH + 3 * LONGEST_SEARCH])
            if (length := length + len(lines[-1])) >= ENTRY_LENGTH:
                yield _entry(lines)
                lines, length = [], 0
    if lines:
        yield _entry(lines)


def _entry(lines: list[str]) -> Entry:
    folded = "\n".join(map(fold, lines))
    return Entry("\n".join(lines), folded, " ".join(sorted(_keys_in(folded))))


def matching_line(text: str, folded: str, terms: Sequence[str]) -> list[Piece]:
    """Of an entry's lines, the one with the most terms, as a reader sees it and cut down to where they are."""
    lines = zip(text.split("\n"), folded.split("\n"), strict=True)
    source = max(lines, key=lambda line: sum(term in line[1] for term in terms))[0]
    line = " ".join(prose.plain(source).split())
    if not (places := _places(line, terms)):  # As in a link's target.
        places = _places(line := source, terms)
    first = places[0][0] if places else 0
    start = 0 if first < SHOWN // 2 else (line.find(" ", first - SHOWN // 3, first) + 1 or first - SHOWN // 3)
    end = max(start + SHOWN, places[0][1] if places else 0)
    pieces, done = [Piece("…" if start else "", False)], start
    for begin, stop in places:
        if done <= begin < end:
            pieces += [Piece(line[done:begin], False), Piece(line[begin:stop], True)]
            done = stop
    pieces.append(Piece(line[done:end] + ("…" if max(done, end) < len(line) else ""), False))
    return [piece for piece in pieces if piece.text]


def _places(line: str, terms: Sequence[str]) -> list[tuple[int, int]]:
    letters = list(line) if line.isascii() else regex.findall(r"\X", line)
    forms = {letter: _bare(letter) for letter in set(letters)}
    bare = [forms[letter] for letter in letters]
    ends, offsets, whole = list(accumulate(map(len, bare))), [0, *accumulate(map(len, letters))], "".join(bare)
    found = (match.span() for term in terms for match in re.finditer(" +".join(map(re.escape, term.split(" "))), whole))
    return sorted((offsets[bisect_right(ends, start)], offsets[bisect_left(ends, end) + 1]) for start, end in found)
