"""The checker's edits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from revisions.engine.briefs.brief import Brief
from revisions.engine.revision.correcting import corrections
from revisions.engine.text.edits import Edit, apply_edits, compose

END = {"kind": "ends_with", "text": "Any questions?"}
QUOTES = [{"kind": "starts_with", "text": '"'}, {"kind": "ends_with", "text": '"'}]
NO_COMMAS = {"kind": "punctuation", "marks": ["commas"]}
TITLE = {"kind": "title", "before": "<<", "after": ">>"}


def brief_with(*checks):
    criteria = [{"name": str(n), "check": check} for n, check in enumerate(checks)]
    return Brief.model_validate({"edition": 1, "task": "Write.", "rubric": {"criteria": criteria}})


def corrected(text, *checks, drafted=True):
    return apply_edits(text, corrections(brief_with(*checks), text, drafted=drafted))


@pytest.mark.parametrize(
    ("checks", "text", "expected"),
    [
        ([END], "It ships.\n", "It ships.\n\nAny questions?"),
        ([END], "It ships. any questions.", "It ships. Any questions?"),
        ([END], "It ships. Any question?", "It ships. Any questions?"),
        ([END], "It ships. Any questions?\n\nAda", "It ships.\n\nAda\n\nAny questions?"),
        ([{"kind": "starts_with", "text": "Name a fish."}], "Cod is one.", "Name a fish.\n\nCod is one."),
        ([{"kind": "verbatim", "text": "As is, where is"}], "Sold as is where is.", "Sold As is, where is."),
        (QUOTES, "It ships.", '"It ships."'),
        ([*QUOTES, {"kind": "bullets", "min": 1}], "* One", '"\n* One"'),
        ([{"kind": "lower_case"}], "See https://example.com/A, Émile.", "see https://example.com/A, émile."),
        ([{"kind": "upper_case"}, TITLE], "Title: Spring\nIt rains.", "<<SPRING>>\nIT RAINS."),
        ([NO_COMMAS], "Dear Al,\nFirst, pay 1,200 euros, but not now.", "Dear Al\nFirst pay 1200 euros but not now."),
        ([NO_COMMAS], "Buy figs, nuts, and tea.", "Buy figs, nuts and tea."),
        ([{"kind": "punctuation", "marks": ["exclamation marks"]}], "It works!!", "It works."),
        ([{"kind": "paragraphs", "max": 1}], "One.\n\nTwo.", "One. Two."),
        ([{"kind": "bullets", "marker": "*", "min": 2}], "1. a\n2) b", "* a\n* b"),
        ([{"kind": "bullets", "min": 2}], "Towels • Soft! • Strong!", "Towels\n- Soft!\n- Strong!"),
        ([{"kind": "parts", "divider": "***", "min": 2}], "One.\n\nTwo.", "One.\n\n***\n\nTwo."),
        ([{"kind": "alternatives", "min": 2}], "Option 1: a\nOption 2: b", "Option 1: a\n\n---\n\nOption 2: b"),
        ([{"kind": "postscript"}], "Bye.\n\nPS: Bring cake.", "Bye.\n\nP.S. Bring cake."),
        ([{"kind": "headings", "titles": ["Why"]}], "**Why:**\n\nBecause.", "## Why\n\nBecause."),
        ([END], "Done.\n\n*any questions!*", "Done.\n\n*Any questions?*"),
        ([END], "It ships.\r\n\r\nSoon.", "It ships.\r\n\r\nSoon.\r\n\r\nAny questions?"),
        ([{"kind": "starts_with", "text": "Thank you."}], "Thank you for it.", "Thank you.\n\nThank you for it."),
        ([{"kind": "verbatim", "text": "GitHub"}], "Get `github-x` at Github.", "Get `github-x` at GitHub."),
        ([{"kind": "lower_case"}], "See [It](a/README.md).\n\n    PATH=1", "see [it](a/README.md).\n\n    PATH=1"),
        ([{"kind": "lower_case"}], "- A\n  ~~~\n  PATH=1\n  ~~~", "- a\n  ~~~\n  PATH=1\n  ~~~"),
        ([{"kind": "title"}], "**Spring**\r\nIt rains.", "# Spring\r\nIt rains."),
        ([{"kind": "json"}], "Here:\n```json\n{}\n```\nEnjoy.", "```json\n{}\n```"),
    ],
)
def test_an_edit_with_one_right_answer(checks, text, expected):
    assert corrected(text, *checks) == expected


@pytest.mark.parametrize(
    ("checks", "text"),
    [
        ([{"kind": "starts_with", "text": "Dear team,"}], "Hi all, it ships."),
        ([{"kind": "alternatives", "min": 2}], "One thought.\n\nIts second half."),
        ([{"kind": "paragraphs", "max": 1}], "Two things.\n\n- a\n- b"),
        ([{"kind": "bullets", "marker": "*", "min": 3}], "1. a\n2. b"),
        ([TITLE], "It rains.\nAnd rains."),
        ([{"kind": "title"}], '<img src="logo.png">\nIt rains.'),
        ([{"kind": "title"}], "**Note:** back up **first**\nThen go."),
        ([{"kind": "paragraphs", "max": 1}], "> We love it.\n\nThat is false."),
        ([{"kind": "headings", "titles": ["Why"]}], "* Why\n* How"),
        ([{"kind": "postscript"}], "Run:\n\n```\nPS aux\n```"),
        ([{"kind": "verbatim", "text": "US"}], "Contact us."),
        ([{"kind": "verbatim", "text": "No refunds given."}], "There are no refunds given after a week."),
        ([NO_COMMAS], "He didn't resign, because he was angry."),
        ([{"kind": "punctuation", "marks": ["exclamation marks"]}], "Yahoo! Mail has n! ways. ¡Gracias!"),
        ([END, {"kind": "words", "max": 3}], "It ships today."),
        ([{"kind": "starts_with", "text": "Name a fish."}], '"Name a fish."'),
    ],
)
def test_no_edit_where_it_takes_a_choice_breaks_a_check_or_leaves_nothing(checks, text):
    assert corrected(text, *checks) == text


@pytest.mark.parametrize(
    ("check", "text"),
    [
        ({"kind": "ends_with", "text": "Refunds are given after a week."}, "Hi. Refunds are not given after a week."),
        (NO_COMMAS, "Der Beutel wiegt 1,250 kg."),
        ({"kind": "bullets", "min": 2}, "It is Price * Quantity * Rate."),
        ({"kind": "bullets", "marker": "-", "min": 2}, "1. Stop.\n2. If step 1 fails, call."),
        ({"kind": "json"}, "Back up first.\n\n```json\n{}\n```"),
    ],
)
def test_what_a_person_wrote_is_not_taken_for_a_models_slip(check, text):
    assert text in corrected(text, check, drafted=False)
    assert text not in corrected(text, check)


@st.composite
def edits_of(draw, text):
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    return [
        Edit(start=a, end=b, text=draw(st.text("xy", max_size=3))) for a, b in zip(cuts[::2], cuts[1::2], strict=False)
    ]


@given(st.data(), st.text("abc", max_size=12))
def test_composed_edits_do_what_the_two_lists_do_in_turn(data, text):
    first = data.draw(edits_of(text))
    then = data.draw(edits_of(between := apply_edits(text, first)))
    assert apply_edits(text, compose(text, first, then)) == apply_edits(between, then)
