import pytest

from revisions.engine.base.refusals import Invalid
from revisions.engine.rubrics.checks.terminology import Terminology
from revisions.engine.rubrics.contradictions import contradictions
from revisions.engine.rubrics.criteria_lines import read_lines
from revisions.engine.text.edits import apply_edits
from revisions.formats.rubric_file import parse_rubric

SWAPS = {"utilise": "use", "in order to": "to", "issue": "problem", "Github": "GitHub", "log": "log in", "very": ""}
CHECK = Terminology(kind="terminology", swaps=SWAPS)


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        ("We utilise it. Utilise it. UTILISE IT.", "We use it. Use it. USE IT."),
        ("In order to win, see an issue.", "To win, see a problem."),
        ("On github and GitHub, log in or log.", "On GitHub and GitHub, log in or log in."),
        ("Very good: a very old, very fine one.", "Good: an old, fine one."),
        ("It is, very, true.", "It is true."),
        ("Run `utilise` at https://a.example/issue now.", "Run `utilise` at https://a.example/issue now."),
        ("We utilised the tissue.", "We utilised the tissue."),
    ],
)
def test_the_checker_makes_the_swap(text, corrected):
    assert CHECK.run(text, None).status == ("pass" if text == corrected else "fail")
    assert apply_edits(text, CHECK.correct(text)) == corrected
    assert CHECK.run(corrected, None).status == "pass"


@pytest.mark.parametrize("text", ["Is it good? Not very.", "Do it in *order to* win."])
def test_where_no_edit_is_plainly_right_it_only_fails(text):
    assert (CHECK.run(text, None).status, CHECK.correct(text)) == ("fail", [])


@pytest.mark.parametrize(
    "swaps", ["{Nope: no, very: }", "[Nope -> no, very ->]", "[{avoid: Nope, use: no}, {avoid: very}]"]
)
def test_a_file_gives_the_pairs_in_any_of_three_ways(swaps):
    check = parse_rubric(f"criteria: [{{name: Terms, check: {{kind: terminology, swaps: {swaps}}}}}]").criteria[0].check
    assert check.describe() == "says “no”, not “Nope”; leaves out “very”"


def test_pairs_that_chase_each_other_are_refused():
    with pytest.raises(Invalid, match="both a replacement and a word to avoid"):
        parse_rubric("criteria: [{name: Terms, check: {kind: terminology, swaps: {a: b, b: c}}}]")
    assert contradictions(read_lines(['say "use", not "utilise"', 'replace "use" with "employ"']).criteria)


@pytest.mark.parametrize(
    ("swaps", "text", "edited"),
    [
        (
            ["& -> and"],
            "Johnson & Johnson funds R&D and Q&A for cats & dogs.",
            "Johnson & Johnson funds R&D and Q&A for cats and dogs.",
        ),
        (["& -> and"], "We sell fish&chips.", "We sell fish&chips."),
        (
            ["web address -> URL", "text message -> SMS"],
            "Send a web address in a text message.",
            "Send a URL in an SMS.",
        ),
        (["email address -> URL"], "It is an email address.", "It is a URL."),
        (["lamp -> LED"], "Fit a lamp to the lamp.", "Fit a lamp to the LED."),
        (["plant -> herb"], "It is a plant.", "It is a plant."),
        (
            ["labour -> labor"],
            "Labour Party men spoke of labour to Labour.",
            "Labour Party men spoke of labor to Labour.",
        ),
        (
            ["colour -> color"],
            'Colour it. She wrote, "The colour of money."',
            'Color it. She wrote, "The colour of money."',
        ),
        (
            ["colour -> color"],
            "> The colour.\n\nHer ‘colour’ isn't my colour.",
            "> The colour.\n\nHer ‘colour’ isn't my color.",
        ),
        (["etc. -> and so on"], "Figs, etc. Then tea, etc. too.", "Figs, etc. Then tea, and so on too."),
        (["users -> people"], "Our users' rights matter to users.", "Our users' rights matter to people."),
        (["re -> about"], "We re-open. You're late re it.", "We re-open. You're late about it."),
        (["colour -> color"], "colour@example.org is colour-blind.", "colour@example.org is color-blind."),
        (["may -> can"], "May is busy. Ask May, as you may.", "May is busy. Ask May, as you can."),
        (["very ->"], "It was very, very cold.", "It was very, very cold."),
        (["casa -> oficina"], "Mañana voy a casa con mi hermano.", "Mañana voy a casa con mi hermano."),
    ],
)
def test_where_there_is_no_one_right_answer_the_checker_reports_and_does_not_edit(swaps, text, edited):
    check = Terminology(kind="terminology", swaps=swaps)
    assert apply_edits(text, check.correct(text)) == edited
    assert check.run(text, None).status == "fail"
