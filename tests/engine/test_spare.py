import pytest

from revisions.engine.language.spare import spare_passages
from revisions.engine.language.wordiness import plainer
from revisions.engine.text.edits import apply_edits


def shorter(text):
    return {apply_edits(text, [edit]) for edit in spare_passages(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mill, which stands by the river, is shut.", "The mill is shut."),
        ("We sell fruit, such as figs and plums.", "We sell fruit."),
        ("We sell fruit (e.g. figs) by the crate.", "We sell fruit by the crate."),
        ("We built OAK, a tool for counting trees.", "We built OAK."),
        ("We counted the trees, and then we went home.", "We counted the trees."),
        ("The dam held, sparing the town.", "The dam held."),
        ("In this paper, we count the trees.", "We count the trees."),
        ("Trees cool streets. Parks are nice.", "Trees cool streets."),
        ("Trees cool streets.\n\nParks are nice. Go and see 3.", "Trees cool streets.\n\nGo and see 3."),
    ],
)
def test_what_may_go(text, expected):
    assert shorter(text) == {expected}


@pytest.mark.parametrize(
    "text",
    [
        "The mill, which opened in 1820, is shut.",
        "The drug, which may not be safe, is on sale.",
        "Several of the large new models for this task such as theirs have improved.",
        "We sell food, including figs, canned fish and tea.",
        "To the best of our knowledge, it is the first.",
        'He wrote "we sell fruit, such as figs. Come and buy. All are ripe" on it.',
        "Trees cool streets. Rain won't.",
        "Trees cool streets. We propose a planting plan.",
        "Trees cool streets. Shade helps. It lasts 3 hours.",
        "Trees cool streets. We ran a survey. In 2020 the survey closed.",
        "Do trees cool streets? They mostly do.",
        "Trees cool streets. We thank Ada Byron.",
        "Trees cool streets.\n\n- Alone.",
        "Trees cool streets. After pruning, crowns are thin. Air warms by 2 degrees.",
        "Recently, a debate began.",
        "These are the hopes that people choose their words in order to express.",
        "Take one a day. Avoid alcohol. Store it cold.",
        "It was a good year. I am resigning.",
        "Bring a passport (or a driving licence).",
        "To get the refund, the box has to be whole.",
    ],
)
def test_what_may_not(text):
    assert shorter(text) == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In order to vote, you really need a total of $4.", "To vote, you need $4."),
        ("It should be noted that we are able to go.", "We can go."),
        ("It is not very good, on the very day, and I'd very much like it.", None),
        ('She said "it is really cold" to `very fast`.', None),
    ],
)
def test_wordy_phrases_give_way_to_plainer_ones(text, expected):
    assert apply_edits(text, plainer(text)) == (expected or text)
