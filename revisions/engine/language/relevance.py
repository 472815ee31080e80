"""Ranks texts by how much they have to do with a query."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from revisions.engine.text import prose


def _bm25s() -> Any:
    import bm25s  # noqa: PLC0415  With NumPy it takes 20 MB, and only sources and examples need it.

    return bm25s


@cache
def _say_nothing() -> set[str]:
    return {*_bm25s().stopwords.STOPWORDS_EN_PLUS, "write", "draft", "text", "criteria", "please", "mention"}


def terms(text: str) -> list[str]:
    words = regex.findall(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+", text.casefold())
    return [prose.stem(word) for word in words if word not in _say_nothing()]


class Index:
    def __init__(self, texts: Sequence[str]) -> None:
        corpus = [terms(text) for text in texts]
        self._size, self._known = len(corpus), {term for one in corpus for term in one}
        if self._known:
            self._index = _bm25s().BM25()
            self._index.index(corpus, show_progress=False)

    def scores(self, query: str) -> list[float]:
        """By BM25. A text that shares no telling word with the query has 0."""
        wanted = [term for term in terms(query) if term in self._known] if self._known else []
        return [float(score) for score in self._index.get_scores(wanted)] if wanted else [0.0] * self._size

    def best(self, query: str, most: int) -> list[int]:
        """The places of those that score."""
        scores = self.scores(query)
        return sorted((place for place, score in enumerate(scores) if score > 0), key=lambda place: -scores[place])[
            :most
        ]
