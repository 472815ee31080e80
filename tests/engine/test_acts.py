"""Taking, leaving and merging keep every word."""

import random
import re
import textwrap
from itertools import chain, combinations

import pytest

from revisions.engine.text.bounds import Bounds, confine
from revisions.engine.text.diff import hunks, leaving
from revisions.engine.text.edits import Edit, apply_edits
from revisions.engine.text.merging import merge

A, B, C, D = "The ferry leaves at nine.", "Tickets are sold on board.", "Dogs must be on a lead.", "It may be cold."
_WORDS = "the a ferry crew harbour was is never always late early blue and but for with tea tickets we they sold"
WORDS = _WORDS.split()


def changes(old, new):
    return len({hunk.change for hunk in hunks(old, new)})


def picks(old, new, dice=random):
    found = hunks(old, new)
    numbers = sorted({hunk.change for hunk in found})
    chosen = (
        [left for size in range(len(numbers) + 1) for left in combinations(numbers, size)] if len(numbers) < 6 else []
    )
    for left in chosen or (dice.sample(numbers, dice.randint(1, len(numbers))) for _ in range(30)):
        yield apply_edits(old, leaving(new, found, left))


def fresh(dice, used):
    word = f"w{len(used)}x"
    parts = [*dice.choices(WORDS, k=dice.randint(1, 12))]
    parts.insert(dice.randint(1, len(parts)), word)
    used.append(" ".join(parts).capitalize() + dice.choice("...?!"))
    return used[-1]


def edited(dice, paragraphs, used, times):
    paragraphs = [list(paragraph) for paragraph in paragraphs]
    for _ in range(times):
        at, act = dice.randrange(len(paragraphs)), dice.choice(["join", "split", "move", "shift", "add", "cut", "word"])
        one, place = paragraphs[at], dice.randrange(len(paragraphs[at]))
        if act == "join" and at:
            paragraphs[at - 1] += paragraphs.pop(at)
        elif act == "split" and place:
            paragraphs[at : at + 1] = [one[:place], one[place:]]
        elif act == "move":
            (other := dice.choice(paragraphs)).insert(dice.randint(0, len(other)), one.pop(place))
        elif act == "shift":
            paragraphs.insert(dice.randrange(len(paragraphs)), paragraphs.pop(at))
        elif act == "add":
            one.insert(dice.randint(0, len(one)), fresh(dice, used))
        elif act == "cut" and len(paragraphs) > 1:
            del one[place]
        elif act == "word":
            words = one[place].split()
            words.insert(dice.randint(1, len(words) - 1), dice.choice(["quite", "truly", "only"]))
            used.append(" ".join(words))
            one[place] = used[-1]
        paragraphs = [paragraph for paragraph in paragraphs if paragraph]
    return paragraphs


def written(paragraphs, form="plain"):
    lines = [" ".join(paragraph) for paragraph in paragraphs]
    if form == "wrapped":
        return "\n\n".join(textwrap.fill(line, 50) for line in lines) + "\n"
    return "\n".join(f"- {line}" for line in lines) if form == "list" else "\n\n".join(lines)


def start(seed):
    dice, used = random.Random(seed), []
    return dice, used, [[fresh(dice, used) for _ in range(dice.randint(1, 4))] for _ in range(dice.randint(2, 5))]


@pytest.mark.parametrize("form", ["plain", "wrapped", "list"])
def test_whichever_changes_are_left_each_shared_sentence_is_there_once(form):
    for seed in range(400):
        dice, used, before = start(seed)
        after = edited(dice, before, used, dice.randint(1, 5))
        shared = set(chain(*before)) & set(chain(*after))
        for text in picks(written(before, form), written(after, form), dice):
            assert [one for one in shared if " ".join(text.split()).count(one) != 1] == [], seed
            assert not re.search(r"[.?!][\w-]", text), seed


@pytest.mark.parametrize("style", ["{}[^7]", "„{}“", "« {} »", "e{}", "{}¹²", "Mr. {}", "**{}**"])
def test_however_its_sentences_begin_and_end(style):
    for seed in range(80):
        dice, used, before = start(seed)
        after = edited(dice, before, used, dice.randint(1, 5))
        before, after = ([[style.format(one) for one in paragraph] for paragraph in text] for text in (before, after))
        shared = set(chain(*before)) & set(chain(*after))
        for text in picks(written(before), written(after), dice):
            assert [one for one in shared if text.count(one) != 1] == [], seed


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{A} {B} {C}\n\n{D}", f"{A} {B} {C} {D}"),
        (f"{A} {B} {C} {D}", f"{A} {B} {C}\n\n{D}"),
        (f"{A}\n\n{B} {C} {D}", f"{A} {B} {C} {D}"),
    ],
)
def test_a_join_or_a_split_changes_only_the_break(old, new):
    (hunk,) = hunks(old, new)
    assert {old[slice(*hunk.old)], new[slice(*hunk.new)]} == {" ", "\n\n"}


def test_a_sentence_that_moves_and_is_edited_on_the_way_is_one_change():
    moved = "Tickets are sold aboard."
    old = f"{A} {B} {C} We hope that you enjoy the trip.\n\n{D} Bring a coat and a hat, and a good book."
    new = f"{A} {C} We hope that you enjoy the trip.\n\n{D} Bring a coat and a hat, and a good book. {moved}"
    assert changes(old, new) == 1


def test_a_last_paragraph_that_stays_keeps_its_break():
    old, new = f"We met.\n\nNobody objected.\n\n{A}", f"{A}\n\nWe met.\n\nNobody objected at all."
    assert f"We met.\n\nNobody objected at all.\n\n{A}" in picks(old, new)


def test_a_lock_holds_back_both_halves_of_a_move():
    old, new = f"{A} {B} {C}\n\n{D} {D} {D}", f"{A} {C}\n\n{D} {D} {D} {B}"
    rewrite = Edit(start=0, end=len(old), text=new, broad=True)
    assert apply_edits(old, confine(Bounds(locks=(B,)), old, [rewrite]).edits) == old


TABLE = "| Day | Boat |\n| --- | --- |\n| Monday | Petrel |\n| Friday | Tern |\n\nBook early."


@pytest.mark.parametrize(
    "table",
    [
        "| Day | Boat | Fare |\n| --- | --- | --- |\n| Monday | Petrel | 9 |\n| Friday | Tern | 12 |",
        "| Fare | Day | Boat |\n| --- | --- | --- |\n| 9 | Monday | Petrel |\n| 12 | Friday | Tern |",
        "| Day | Fare | Boat |\n|---|---|---|\n| Monday | 9 | Petrel |\n| Friday | 12 | Tern |",
        "| Boat | Day |\n| --- | --- |\n| Petrel | Monday |\n| Tern | Friday |",
    ],
)
def test_a_column_is_one_change(table):
    new = f"{table}\n\nBook soon."
    assert (changes(TABLE, new), changes(new, TABLE)) == (2, 2)


def test_cells_are_changes_of_their_own():
    assert changes(TABLE, TABLE.replace("Boat", "Ship").replace("Monday", "Sunday").replace("Tern", "Gull")) == 3


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "both"),
    [
        (A, f"{A}\n\n{B}", f"{A}\n\n{C}", f"{A}\n\n{C}\n\n{B}"),
        (f"{A}\n", f"{A}\n\n{B}", f"{A}\n\n{C}\n", f"{A}\n\n{C}\n\n{B}"),
        (f"{A}\n", f"{A}\n\n{B}\n", f"{A}\n\n{C}\n", f"{A}\n\n{C}\n\n{B}\n"),
        (A, f"{A} {B}", f"{A}\n\n{C}", f"{A} {B}\n\n{C}"),
        (A, f"{B}\n\n{A}", f"{C}\n\n{A}", f"{C}\n\n{B}\n\n{A}"),
        (A, f"{A}\n\n{B}", f"{A}\n\n{B}", f"{A}\n\n{B}"),
        ("- Tea\n- Jam", "- Tea\n- Jam\n- Figs", "- Tea\n- Jam\n- Nuts", "- Tea\n- Jam\n- Nuts\n- Figs"),
        ("We go. We rest.", "We go. We eat. We rest.", "We go. We sing. We rest.", "We go. We sing. We eat. We rest."),
        (f"{A} {B}", f"{A.replace('nine', 'ten')} {B}", f"{A} {D}", f"{A.replace('nine', 'ten')} {D}"),
        (A, A.replace("nine", "ten"), f"{A}\n\n{B}", f"{A.replace('nine', 'ten')}\n\n{B}"),
        (f"{A} {B} {C}", f"{A} {C}", f"{A} {B} {D}", f"{A} {D}"),
        ("- tea", "- tea\n- egg", "- tea\n- eggplant", "- tea\n- eggplant\n- egg"),
        (A, f"{A}\n\n{B} {C}", f"{A}\n\n{B}", f"{A}\n\n{B} {C}"),
        (f"{A}\n\n{B}", f"{A} {C}\n\n{B}", f"{A} {B}", f"{A} {C} {B}"),
        (f"{A}\n\n{B}", f"{A} {B}", f"{A}\n\n{C} {B}", f"{A} {C} {B}"),
    ],
)
def test_both_peoples_edits_are_kept(base, ours, theirs, both):
    assert merge(base, ours, theirs) == (both, [])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("It costs 15 euros.", "It costs 10 dollars."),
        ("It costs 15 euros.", "Sadly, it costs 10 euros."),
        ("It costs 10 euros a day.", "It costs 12 euros."),
    ],
)
def test_two_edits_of_one_sentence_are_put_to_a_person(ours, theirs):
    merged = merge(f"{A} It costs 10 euros. {B}", f"{A} {ours} {B}", f"{C} {theirs} {B}")
    assert merged == (f"{C} {ours} {B}", [(ours, theirs)])


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("It is due on Jan. 5 at noon.", "It is due on Feb. 5 at noon.", "It is due on Jan. 30 at noon."),
        ("Wir öffnen am 3. Mai wieder.", "Wir öffnen am 5. Mai wieder.", "Wir öffnen am 3. Juni wieder."),
        ("Pay Mr. Hale today.", "Call Mr. Hale today.", "Pay Mr. Ruiz today."),
        ("It takes approx. 5 days.", "It lasts approx. 5 days.", "It takes approx. 9 days."),
        ("We saw Leeds vs. Hull.", "We saw York vs. Hull.", "We saw Leeds vs. Bath."),
        (A, f"{A}\n\n{D} We leave at nine.", f"{A}\n\n{D} Bring tea."),
        (f"{A} {B}", f"{A} It starts in late May. {B}", f"{A} It starts in May. {B}"),
        (A, f"{A}\n\nWe come back at nine.", f"{A}\n\nWe come back at ten."),
    ],
)
def test_so_are_edits_around_an_abbreviation_and_two_wordings_of_one_addition(base, ours, theirs):
    text, clashes = merge(base, ours, theirs)
    assert (text, len(clashes)) == (ours, 1)


def test_one_sentence_that_both_put_in_different_places_is_pointed_out():
    assert merge(f"{A}\n\n{B}", f"{C}\n\n{A}\n\n{B}", f"{A}\n\n{B} {C}").clashes == [(C, C)]


def test_a_merge_has_only_sentences_that_somebody_wrote_and_tells_of_any_that_it_leaves():
    for seed in range(600):
        dice, used, before = start(seed)
        ours, theirs = (edited(dice, before, used, dice.randint(1, 2)) for _ in "12")
        text, clashes = merge(written(before), written(ours), written(theirs))
        had, mine, yours = (set(chain(*paragraphs)) for paragraphs in (before, ours, theirs))
        assert [one for one in (had & mine & yours) | (mine - had) if text.count(one) != 1] == [], seed
        assert clashes or all(one in text for one in yours - had), seed
        for sentence in mine | yours:
            text = text.replace(sentence, "")
        assert not text.strip(), seed
