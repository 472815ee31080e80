import pytest

from revisions.engine.briefs.brief import PRIVATE, blanked
from revisions.engine.preferences.habits import clues
from revisions.engine.preferences.reading import as_criteria, breaches, relation
from revisions.engine.text.diff import hunks


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Use British spelling.", "Use American spelling.", "conflict"),
        ("Use British spelling, and no emoji.", "American spelling, not British", "conflict"),
        ("Use contractions.", "Avoid contractions.", "conflict"),
        ("Keep sentences short.", "Never write long sentences.", "duplicate"),
        ("Use the active voice.", "Avoid the passive voice.", "duplicate"),
        ("Keep the tone formal.", "Be casual.", "conflict"),
        ("No exclamation marks.", "Never use exclamation points", "duplicate"),
        ('Say "use", not "utilise".', 'Say "utilise", not "use".', "conflict"),
        ('Say "use", not "utilise".', 'Say "employ", not "utilise".', "conflict"),
        ('Say "use", not "utilise".', 'Say "buy", not "purchase".', None),
        ("Keep sentences short.", "Write long paragraphs.", None),
        ("Put the price first.", "Put the date first.", None),
        ("Use short sentences.", "End with a short sentence.", None),
        ("No semicolons.", "No emoji.", None),
        ("Open with the result.", "Close with a question.", None),
    ],
)
def test_conflicts_and_duplicates(one, other, expected):
    assert (relation(one, other), relation(other, one)) == (expected, expected)


def test_each_clause_that_code_can_read_becomes_a_check():
    made = as_criteria("Use British spelling, and no exclamation marks. Say “use”, not “utilise”.")
    assert [c.check.kind if c.check else c.name for c in made] == ["punctuation", "terminology", "Use British spelling"]
    assert as_criteria("End with “Thanks. Bye!”")[0].check.text == "Thanks. Bye!"
    assert [breaches("Be warm, and no emoji.", text) for text in ("Hi 🙂", "Hi")] == [True, None]
    assert breaches("No emoji.", "Hi") is False


@pytest.mark.parametrize(
    ("old", "new", "habits"),
    [
        ("We utilise the tool every day.", "We use the tool every day.", ["Say “use”, not “utilise”."]),
        ("Utilise the tool every day.", "Use the tool every day.", ["Say “use”, not “utilise”."]),
        ("It is a very good tool for us.", "It is a good tool for us.", ["Leave out “very”."]),
        ("Additionally, it runs on phones.", "It runs on phones.", ["Leave out “additionally”."]),
        ("Thanks for waiting so long!", "Thanks for waiting so long.", ["No exclamation marks."]),
        ("We don't charge for the trial.", "We do not charge for the trial.", ["Say “do not”, not “don't”."]),
        ("It has shipped today.", "It has shipped today.\n\nWarmly, the shop", ["End with “Warmly, the shop”"]),
        ("It took 14 months to build.", "It took 15 months to build.", [""]),
        ("We met them in Leeds last week.", "We met them in York last week.", [""]),
        ("It keeps the order of columns.", "It keep the order of columns.", [""]),
        ("It does not keep the order.", "It does keep the order.", [""]),
    ],
)
def test_what_an_edit_would_show_if_it_recurred(old, new, habits):
    assert [clue.habit for clue in clues(old, new, hunks(old, new))] == habits


def test_a_private_preference_is_blanked_however_it_is_quoted():
    said = "- Don't mention Ann.\nIt breaks “don’t  mention ann”, and a rule."
    assert blanked(said, ["Don't mention Ann."]) == f"- {PRIVATE}\nIt breaks “{PRIVATE}”, and a rule."
