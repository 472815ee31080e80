"""The choice between "a" and "an"."""

import regex

# Matched backwards, from the word that follows it.
ARTICLE = regex.compile(r"(?r)\b([Aa])n? ")
# Spellings whose first sound is beyond doubt. "LED" may be spelt out or not, and "herb" goes either way.
_ARTICLES = {
    "an": regex.compile(
        r"[AEIO]\p{Lu}(?<!EU|ONE)|[FHLMNRSX][^\P{Lu}AEIOUY]+\b(?<!SQL)|(?=.\p{Ll})"
        r"(?i:[ai]|e(?![uw])|o(?!n[ce]|ui)|u(?!kr)[^aeiou]{2}|hour|hon[eo]|heir)"
    ),
    "a": regex.compile(
        r"(?i:[bcdgjkpqtvwyz])|U\p{Lu}{1,2}\b|(?=.\p{Ll})"
        r"(?i:[flmnrs]|h(?!our|on[eo]|eir|erb|istor|omage)|eu|ew|one\b|once|us[aeu]|uti|uni[cfqostv])"
    ),
}


def article_for(word: str) -> str | None:
    """None where it depends on how the word is said."""
    return next((name for name, pattern in _ARTICLES.items() if pattern.match(word)), None)
