"""The check on which language a text is written in."""

from functools import cache
from typing import Any, Literal

import regex
from babel import Locale
from pydantic import Field, field_validator

from revisions.engine.base.phrasing import listed
from revisions.engine.rubrics.checks.base import Check, Outcome
from revisions.engine.text import prose

# Fewer letters say too little: a slogan may be any language, and a heading or a name another than its text.
_FEWEST_LETTERS, _FEWEST_IN_A_PASSAGE = 12, 60
# Close relatives share the vote, so a text is in another language only if that is this many times as likely.
_CLEAR_LEAD = 4
_LONGEST_SAMPLE, _MOST_PASSAGES = 2000, 200


@cache
def _identifier() -> Any:
    from py3langid import langid  # noqa: PLC0415  It takes a second and 100 MB, and few rubrics need it.

    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)


def _name(code: str) -> str:
    return str(Locale("en").languages.get(code, code))


@cache
def _codes() -> dict[str, str]:
    return {"bengali": "bn", "farsi": "fa"} | {name.casefold(): c for c, name in Locale("en").languages.items()}


def language_code(name: str) -> str | None:
    """For a language that can be recognised, given its English name."""
    code = _codes().get(name.casefold())
    return code if code and code in _identifier().labels else None


def language_instead_of(code: str, passage: str) -> str | None:
    """The name of the language that it is clearly in instead."""
    ranked = _identifier().rank(passage[:_LONGEST_SAMPLE].replace("§", ""))
    return _name(ranked[0][0]) if ranked[0][1] > _CLEAR_LEAD * dict(ranked)[code] else None


class Language(Check):
    kind: Literal["language"]
    throughout = ("language",)
    language: str = Field(title="Language, such as German")

    @field_validator("language")
    @classmethod
    def _known(cls, language: str) -> str:
        code = language_code(language.strip()) or regex.split("[-_]", language.strip().casefold())[0]
        if code not in _identifier().labels:
            raise ValueError("This language can't be recognised. Give its English name or its code, such as de")
        return code

    def describe(self) -> str:
        return f"is written in {_name(self.language)}"

    def run(self, text: str, own: str | None) -> Outcome:
        blocks = [prose.masked(block.text) for block in prose.structure(text).blocks if block.kind != "code"]
        if _letters(whole := "\n".join(blocks)) < _FEWEST_LETTERS:
            return Outcome(detail="It is too short to tell its language.", undecided=True)
        passages = [block for block in blocks if _is_a_passage(block)][:_MOST_PASSAGES]
        if other := language_instead_of(self.language, whole):
            return Outcome(detail=f"It is in {other}; it should be in {_name(self.language)}.", misses={"": 1})
        if foreign := [other for passage in passages if (other := language_instead_of(self.language, passage))]:
            detail = f"Part of it is in {listed(dict.fromkeys(foreign), 3)}; all should be in {_name(self.language)}."
            return Outcome(detail=detail, misses={"": len(foreign) / (len(passages) + 1)})
        return Outcome(detail=f"It is in {_name(self.language)}.")


def _is_a_passage(block: str) -> bool:
    """Long enough to tell, and no list of names."""
    names = len(regex.findall(r"\b\p{Lu}\p{Ll}", block))
    return _letters(block) >= _FEWEST_IN_A_PASSAGE and names <= 0.6 * len(block.split())


def _letters(text: str) -> int:
    return len(regex.findall(r"[\p{L}\p{M}]", text)) + 2 * len(regex.findall(f"[{prose.UNSPACED}]", text))
