"""Markdown laid out as paragraphs, with the changes between two versions marked."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from revisions.engine.text.diff import hunks
from revisions.engine.text.layout import MARKDOWN, layout_of
from revisions.engine.text.merging import merge
from revisions.views.marked_text import MarkedText

BITS = [
    *["alpha", "beta", "gamma", "delta", "12", "café", "漢字", "مرحبا", "👩\u200d💻", "<b>", "&amp;", "\\*", ".", "|"],
    *[" ", " ", " ", "\n", "\n\n", "\n\n# ", "\n\n## ", "\n- ", "\n  - ", "\n1. ", "\n\n> ", "\n\n---\n\n"],
    *["**", "*", "`", "~~", "[", "](https://example.org/a)", "\n\n```\n", "\n\n| a | b |\n| - | - |\n| c | ", "\r\n"],
]
pieces = st.lists(st.sampled_from(BITS), max_size=25)
markdown = pieces.map("".join)


@st.composite
def versions(draw):
    old = draw(pieces)
    new = list(old)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(new)))
        new[at : at + draw(st.integers(0, 3))] = draw(pieces)[:4]
    return "".join(old), "".join(new)


def page(old, new):
    return BeautifulSoup(MarkedText(old, new, hunks(old, new), (), ()).as_one(), "lxml")


def letters(soup, without="nothing"):
    for tag in soup.select(f"{without}, .markup"):
        tag.extract()
    return re.sub(r"[\s¶·↵→]", "", soup.get_text())


def rendered(text):
    return BeautifulSoup(MARKDOWN.render(text), "lxml")


@given(markdown)
def test_a_run_says_where_its_text_stands_in_the_source(text):
    runs = [run for run in layout_of(text).runs if run.text.isalnum()]
    assert [text[run.start : run.end] for run in runs] == [run.text for run in runs]


@given(versions())
def test_the_marked_text_reads_as_either_version_and_shows_every_change(pair):
    old, new = pair
    assert letters(page(old, new), without="ins") == letters(rendered(old))
    assert letters(page(old, new), without="del") == letters(rendered(new))
    shown = {int(tag["data-change"]) for tag in page(old, new).select("[data-change]")}
    assert shown == {hunk.change for hunk in hunks(old, new)}


def test_structure_is_rendered_with_the_changes_inside_it():
    old = "# Plan\n\n3. Buy **red** paint\n   - twice\n4. Rest\n\n| Day | Cost |\n| - | - |\n| One | 9 |"
    shown = page(old, old.replace("red", "blue").replace("9", "12"))
    assert shown.h1.text == "Plan"
    assert [item["value"] for item in shown.select("ol > li")] == ["3", "4"]
    assert [tag.text for tag in shown.select("ol li ins strong, ol ul li, table td del, table td ins")] == [
        "blue",
        "twice",
        "9",
        "12",
    ]
    assert len(shown.select("table")) == 1


@given(versions())
def test_merging_with_an_untouched_text_changes_nothing(pair):
    old, new = pair
    assert merge(old, old, new).text == merge(old, new, old).text == new


def test_a_space_that_only_one_version_shows_does_not_mark_its_whole_paragraph():
    assert [tag.text for tag in page("It is long and dull", "It is long and ").select("del, ins")] == [" ", "dull"]


@pytest.mark.parametrize("depth", [12, 60])
def test_what_follows_a_very_deep_list_is_still_shown(depth):
    text = "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\nThe end."
    assert page(text, text).text.endswith("The end.")
