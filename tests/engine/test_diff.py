import pytest
from hypothesis import given
from hypothesis import strategies as st

from revisions.engine.diff import diff
from revisions.engine.edits import Edit, apply_edits

texts = st.text() | st.lists(st.sampled_from(["a", "cat", " ", ". ", "\n", "\n\n", "\r\n", "世", "e\u0301", "😀"])).map(
    "".join
)


@given(texts, texts)
def test_the_segments_rebuild_both_texts(old, new):
    segments = diff(old, new)
    assert "".join(text for op, text in segments if op != "insert") == old
    assert "".join(text for op, text in segments if op != "delete") == new


def test_changes_are_whole_words_and_numbers():
    assert diff("It isn't 1.8 times as fast today.", "It isn't 1.9 times as fast now.") == [
        ("equal", "It isn't "),
        ("delete", "1.8"),
        ("insert", "1.9"),
        ("equal", " times as fast "),
        ("delete", "today"),
        ("insert", "now"),
        ("equal", "."),
    ]


def test_neighbouring_changed_words_are_one_change():
    assert diff("A very big dog ran.", "A small brown cat ran.")[1:3] == [
        ("delete", "very big dog"),
        ("insert", "small brown cat"),
    ]


def test_edits_count_code_points_and_apply_in_any_order():
    assert apply_edits("😀 ab cd", [Edit(start=5, end=7, text="x"), Edit(start=2, end=4, text="")]) == "😀  x"


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abcdef", [Edit(start=0, end=3, text=""), Edit(start=2, end=4, text="")])
