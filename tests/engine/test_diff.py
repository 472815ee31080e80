import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from revisions.engine.text.diff import diff, hunks, leaving, matching
from revisions.engine.text.edits import Edit, apply_edits

texts = st.text() | st.lists(st.sampled_from(["a", "cat", " ", ". ", "\n", "\n\n", "\r\n", "世", "e\u0301", "😀"])).map(
    "".join
)

A, B, C = "The council met on Monday evening.", "Nobody had read the report.", "A vote is expected before the summer."
WORDS = [
    "the",
    "cat",
    "isn't",
    "1,200",
    "cafe\u0301",
    "مرحبا",
    "👩‍👩‍👧",
    "ran.",
    "Then,",
    "well-known",
    "(so)",
    "**no**",
]
lines = st.sampled_from([A, B, C, A.replace("Monday", "Friday"), "# Title"]) | st.lists(
    st.sampled_from(WORDS), min_size=1, max_size=12
).map(" ".join)
articles = st.lists(lines, min_size=1, max_size=6).map("\n\n".join)


def changes(old, new):
    return [(old[slice(*hunk.old)], new[slice(*hunk.new)]) for hunk in hunks(old, new)]


@given(texts | articles, texts | articles)
def test_the_segments_rebuild_both_texts(old, new):
    segments = diff(old, new)
    assert "".join(text for op, text in segments if op != "insert") == old
    assert "".join(text for op, text in segments if op != "delete") == new


@given(articles, articles, st.data())
def test_any_choice_of_changes_applies_cleanly(old, new, data):
    found = hunks(old, new)
    numbers = {hunk.change for hunk in found}
    assert (apply_edits(old, leaving(new, found, ())), apply_edits(old, leaving(new, found, numbers))) == (new, old)
    text = apply_edits(old, leaving(new, found, {number for number in numbers if data.draw(st.booleans())}))
    whole_words = regex.compile(r"[\w'\u200d\p{Emoji_Presentation}-]+(?:,\d+)?")
    assert set(whole_words.findall(text)) <= set(whole_words.findall(f"{old} {new}"))
    assert not regex.search(r"  | \n|\n |\n\n\n|[^\n]\n[^\n]|^\s|\s$", text)


@given(articles, articles)
def test_long_texts_taken_in_windows_are_rebuilt_too(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "WINDOW", 4)
        assert apply_edits(old, leaving(new, hunks(old, new), ())) == new


def test_one_paragraph_longer_than_a_window_still_has_small_changes():
    old = " ".join(f"w{n}" for n in range(3 * matching.WINDOW))
    assert changes(old, old.replace(" w10 ", " x y z ").replace(" w15000 ", " ")) == [("w10", "x y z"), ("w15000 ", "")]


def test_a_rewritten_sentence_is_one_change():
    was, now = "It was felt by the board that the plan was a poor one.", "Members of the board disliked the plan."
    assert changes(f"{A} {was} {C}", f"{A} {now} {C.replace('summer', 'winter')}") == [(was, now), ("summer", "winter")]


@pytest.mark.parametrize("ending", ["\n\n", "\r\n\r\n", "\n"])
@pytest.mark.parametrize("order", [(C, A, B), (B, C, A), (A, C.replace("summer", "winter"), B), (B, A, C)])
def test_a_moved_paragraph_is_one_change_that_is_a_move(order, ending):
    found = [hunk for hunk in hunks(ending.join([A, B, C]), ending.join(order)) if hunk.moved]
    assert len(found) == 2
    assert found[0].change == found[1].change


def test_a_section_moves_with_its_heading():
    first, second = f"# One\n\n{A}", f"# Two\n\n{B}\n\n{C}"
    assert changes(f"{first}\n\n{second}", f"{second}\n\n{first}") == [(f"{first}\n\n", ""), ("", f"\n\n{first}")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("我们今天开会。他没来。", "我们明天开会。他没来。", [("今", "明")]),
        ("ذهب الولدُ إلى المدرسة صباحا", "ذهب الولدَ إلى المدرسة صباحا", [("الولدُ", "الولدَ")]),
        ("Our team 👩‍👩‍👧 won again", "Our team 👩‍👩‍👦 won again", [("👩‍👩‍👧", "👩‍👩‍👦")]),
        ("Meet at the cafe today", "Meet at the cafe\u0301 today", [("cafe", "cafe\u0301")]),
        (A, A.replace("met on Monday", "**met on Monday**"), [("met on Monday", "**met on Monday**")]),
        (
            A,
            A.replace("on Monday", "[on Monday](https://a.example)"),
            [("on Monday", "[on Monday](https://a.example)")],
        ),
    ],
)
def test_letters_and_pairs_of_marks_are_never_split(old, new, expected):
    assert changes(old, new) == expected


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
