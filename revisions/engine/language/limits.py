"""Reads a limit such as "Abstracts should not exceed 300 words", in any language of `limit_words.toml`.

Every word has to be known, and the meanings have to add up in one way only. Anything else is no limit.
"""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex
from text_to_num import alpha2digit

from revisions.engine.text import prose

UNITS = ("words", "characters", "sentences", "paragraphs", "bullets")
_LONGEST = 300
# A token's meaning, as one letter, so that a line's shape can be matched as a string.
_LETTERS = dict.fromkeys(UNITS, "U") | {"max": "<", "min": ">", "below": "[", "above": "]", "about": "~", "exact": "="}
_LETTERS |= {"reduce": "R", "keep": "K", "not": "!", "to": "-", "and": "&", "number": "N", "tolerance": "%"}
_TOLERANCE = r"(?:\+/-|\+-|±|plus or minus) ?(?P<tolerance>\d{1,2}) ?%"
_CHINESE_DIGITS, _CHINESE_SCALES = "零一二三四五六七八九", {"十": 10, "百": 100, "千": 1000}
_SCALES = {"hundred": 100, "百": 100, "k": 1000, "thousand": 1000, "mil": 1000, "千": 1000, "万": 10_000}
_SCALED = regex.compile(
    r"(?<![\d.,])(?:(?P<number>\d{1,2}(?:\.\d)?) ?- ?)?(?P<number>\d{1,3}(?:\.\d)?) ?"
    rf"(?P<scale>{'|'.join(_SCALES)})(?![a-z\d])"
)


class Limit(NamedTuple):
    kind: str
    bounds: dict[str, int]
    subject: str
    """The kind of text that it names, if any."""


class _Token(NamedTuple):
    meaning: str
    text: str


class _Language:
    def __init__(self, code: str, lists: dict[str, str]) -> None:
        self.code, listed = code, {name: [one.strip() for one in given.split(",")] for name, given in lists.items()}
        self.parts, self.counting, self.scope = (
            self._any_of(listed.pop(name)) for name in ("part", "counting", "scope")
        )
        self.units = self._any_of([phrase for unit in UNITS for phrase in listed[unit]])
        self.meanings = {phrase: meaning for meaning, phrases in listed.items() for phrase in phrases}
        known = self._any_of(list(self.meanings)).pattern
        self._token = regex.compile(
            rf"[\s:;,.!*()：，。（）]*(?:{_TOLERANCE}|(?P<number>\d{{1,9}})(?![.,]?\d)|(?P<phrase>{known})|$)"
        )

    def _any_of(self, phrases: list[str]) -> regex.Pattern[str]:
        either = "|".join(map(regex.escape, sorted(phrases, key=len, reverse=True)))
        edge = r"(?!(?<=\p{L})\p{L})"
        return regex.compile(either if self.code == "zh" else f"{edge}(?:{either}){edge}")

    def tokens(self, line: str) -> list[_Token] | None:
        line, tokens, at = in_digits(line, self.code), [], 0
        while at < len(line):
            if not (found := self._token.match(line, at)):
                return None
            if name := found.lastgroup:
                tokens.append(_Token(self.meanings[found[name]] if name == "phrase" else name, found[name]))
            at = found.end()
        return tokens


@cache
def _languages() -> list[_Language]:
    source = Path(__file__).with_name("limit_words.toml").read_text("utf-8")
    return [_Language(code, lists) for code, lists in tomllib.loads(source).items()]


def _plain(line: str) -> str:
    return regex.sub("[–—−－]", "-", prose.folded(unicodedata.normalize("NFKC", line[: _LONGEST + 1])).lower())


def in_digits(text: str, language: str = "en") -> str:
    """Digits are read before words, or "3 hundred" would be taken for "3 100"."""
    text = regex.sub(
        r"(?<![\d.,])\d{1,3}(?:[,.' ]\d{3}){1,2}(?!\d)", lambda found: regex.sub(r"\D", "", found[0]), text
    )
    text = _SCALED.sub(_multiplied, text)
    if language == "zh":
        return regex.sub(
            rf"(?<!\d)[两兩{_CHINESE_DIGITS}十百千]++(?![\d万])", lambda found: _chinese_number(found[0]), text
        )
    text = regex.sub(r"\ba single\b|\bsingle\b|\ba(?= hundred| thousand)", "one", text)
    # A known word stays one: "unas" means about, though it looks like "one".
    pieces = regex.split(r"\b(un[ao]s)\b", text)
    return "".join(piece if n % 2 else alpha2digit(piece, language, 0) for n, piece in enumerate(pieces))


def _multiplied(found: regex.Match[str]) -> str:
    """The scale of "2-3k" is both numbers'."""
    return "-".join(str(round(float(number) * _SCALES[found["scale"]])) for number in found.captures("number"))


def _chinese_number(written: str) -> str:
    """Unchanged unless it is written out in full: "三五" is three to five, and "一千五" is 1,500."""
    digits = written.replace("两", "二").replace("兩", "二")
    if not regex.fullmatch(r"(?:\w千)?(?:\w百)?(?:零?\w?十)?(?:(?<![百千])\w|零\w)?", digits):
        return written
    terms = regex.findall(rf"([{_CHINESE_DIGITS[1:]}]?)([十百千]?)", digits)
    return str(
        sum((_CHINESE_DIGITS.index(n) if n else 1) * _CHINESE_SCALES.get(scale, 1) for n, scale in terms if n or scale)
    )


def read_limit(line: str) -> Limit | None:
    if len(line := _plain(line)) > _LONGEST:
        return None
    readings = (_limit(tokens) for language in _languages() if (tokens := language.tokens(line)))
    return next(filter(None, readings), None)


def _limit(tokens: list[_Token]) -> Limit | None:
    units = {token.meaning for token in tokens if token.meaning in UNITS}
    subjects = [token for token in tokens if token.meaning in ("capped", "kind")]
    numbers = [int(token.text) for token in tokens if token.meaning == "number"]
    shape = "".join(_LETTERS.get(token.meaning, "") for token in tokens)
    # "3 sentences a paragraph" has two units, and "50 words a post" is about each of several.
    if len(units) != 1 or len(subjects) > 1 or not numbers or not all(_is_the_text(one, tokens) for one in subjects):
        return None
    kind, shape = units.pop(), _without_negations(shape)
    tolerance = next((int(token.text) for token in tokens if token.meaning == "tolerance"), None)
    if len(numbers) == 1:
        is_capped = any(subject.meaning == "capped" for subject in subjects)
        bounds = _bounds(shape, numbers[0], kind, tolerance, is_capped=is_capped)
    else:
        bounds = _range(shape, numbers) if tolerance is None else None
    return Limit(kind, bounds, prose.stem(subjects[0].text) if subjects else "") if bounds is not None else None


def _is_the_text(subject: _Token, tokens: list[_Token]) -> bool:
    """It comes before the number or, as in "a 200-word summary", straight after the unit."""
    before = [token.meaning for token in tokens[: tokens.index(subject)]]
    return "number" not in before or before[-1] in UNITS


def _without_negations(shape: str) -> str:
    # German puts the verb last: "darf 200 Wörter nicht überschreiten".
    return regex.sub(r"!-?\]", "<", regex.sub(r"!\[", ">", shape))


def _bounds(shape: str, number: int, kind: str, tolerance: int | None, *, is_capped: bool) -> dict[str, int] | None:
    # A unit before its number has to be a label, as in "Word count: 800". "Paragraph 3" is no limit.
    if not regex.fullmatch(r"[^!&N]*N[^!&]*", shape) or ("R" in shape and not regex.search(r"-.*N", shape)):
        return None
    if regex.fullmatch(r"[^N]*U[^N]*N[^U]*", shape) and kind not in UNITS[:2] and not set(shape) & set("<>[]=~"):
        return None
    signs = set(shape) & set("<>[]~=")
    if tolerance is not None:
        slack = round(number * tolerance / 100)
        return {"min": number - slack, "max": number + slack} if signs <= {"~"} else None
    if not signs and (regex.search(r"K-|R", shape) or (is_capped and kind in UNITS[:2])):
        signs = {"<"}
    # Nobody who types "300 words" means to refuse 299.
    if signs == {"~"} or (not signs and kind in UNITS[:2] and number >= 20):
        slack = max(round(number / 10), 1)
        return {"min": max(number - slack, 0), "max": number + slack}
    readings = {
        "": {"min": number, "max": number},
        "=": {"min": number, "max": number},
        "<": {"max": number},
        ">": {"min": number},
        "[": {"max": max(number - 1, 0)},
        "<[": {"max": max(number - 1, 0)},
        "]": {"min": number + 1},
    }
    return readings.get("".join(sorted(signs)))


def _range(shape: str, numbers: list[int]) -> dict[str, int] | None:
    if len(numbers) != 2 or ("R" in shape and not regex.match(r"[^N]*-", shape)):
        return None
    bare, (first, second) = regex.sub("[UKR]", "", shape), numbers
    if 0 < 100 * first < second:  # "Two to three hundred" and "4-500" say the hundreds once.
        return None
    if regex.fullmatch(r"[-<~]*N[-&]N~?", bare) or regex.fullmatch(r"(?:>N|N>)[-&]?(?:<N|N<)|N<N", bare):
        return {"min": first, "max": second}
    return {"min": second, "max": first} if regex.fullmatch(r"<N&?>N", bare) else None


def figure_in(line: str) -> tuple[int, str] | None:
    """The first number that a line has of some unit, whatever else it says."""
    line = _plain(line)
    for language in _languages():
        pattern = rf"(\d{{1,9}})[ -]?(?:\p{{Latin}}+ |[个個])?({language.units.pattern})"
        if found := regex.search(pattern, in_digits(line, language.code)):
            return int(found[1]), language.meanings[found[2]]
    return None


def names_a_part(line: str) -> bool:
    return any(language.parts.search(_plain(line)) for language in _languages())


def may_qualify(rest: str) -> bool:
    """Whether what follows a limit may change what it counts, as "excluding references" does."""
    rest = _plain(rest)
    # "500 words; 600 at most" has a second figure for the same unit.
    bare = ("".join(_LETTERS.get(t.meaning, "") for t in language.tokens(rest) or ()) for language in _languages())
    if any("N" in shape and "U" not in shape for shape in bare):
        return True
    return any(language.counting.search(rest) or language.scope.match(rest) for language in _languages())
