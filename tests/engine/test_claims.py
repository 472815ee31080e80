import pytest

from revisions.engine.evidence.claims import Claim, ruled

QUOTE = "Ferry fares rose by 4% in 2021, when the council bought the pier."


@pytest.mark.parametrize(
    ("claim", "said", "status"),
    [
        ("Ferry fares rose by 4% in 2021.", "supported", "supported"),
        ("In 2021 the council bought the pier.", "supported", "supported"),
        ("Ferry fares rose by 9% in 2021.", "supported", "contradicted"),
        ("Ferry fares fell by 4% in 2021.", "supported", "not_found"),
        ("Ferry fares fell by 4% in 2021.", "contradicted", "contradicted"),
        ("Ferry fares did not rise by 4% in 2021.", "supported", "not_found"),
        ("Ferry fares rose by 4% in 2021 in Leeds.", "supported", "not_found"),
        ("The museum has a famous whale skeleton.", "supported", "not_found"),
        ("The museum has a famous whale skeleton.", "contradicted", "not_found"),
        ("Ferry fares rose by 4% in 2021.", "contradicted", "not_found"),
        ("Ferry fares rose by 4% in 2021.", "who knows", "not_found"),
    ],
)
def test_a_models_verdict_stands_only_as_far_as_code_agrees(claim, said, status):
    assert ruled(claim, said, QUOTE, QUOTE)[0] == status


PASSAGE = [
    "The library will move to the old corn exchange in May 2027.",
    "It lent 41,000 books in 2022, up from 36,500 the year before.",
    "Loans of children's books rose by 18% last year.",
    "Dogs are not allowed in the town hall.",
    "Its van, the Morag, carries 180 books.",
    "It is not large, but it opens on Sundays.",
    "The move cost £212 million, against a budget of £185 million.",
]


@pytest.mark.parametrize(
    ("claim", "line", "status"),
    [
        ("The library will move to the town hall in May 2027.", 0, "not_found"),
        ("The library will move to the old corn exchange in May 2027 to save money.", 0, "not_found"),
        ("In May 2027 the library will move to the corn exchange.", 0, "supported"),
        ("The library lent 36,500 books in 2022.", 1, "not_found"),
        ("The library lent 41,000 books in 2022.", 1, "supported"),
        ("Loans of cookery books rose last year.", 2, "not_found"),
        ("Dogs are allowed in the town hall.", 3, "contradicted"),
        ("Dogs aren't allowed in the town hall.", 3, "supported"),
        ("The Morag can carry 180 books.", 4, "supported"),
        ("It opens on Sundays.", 5, "not_found"),
        ("The move cost £185 million.", 6, "not_found"),
        ("The move cost £212 million.", 6, "supported"),
    ],
)
def test_a_model_that_calls_everything_supported_is_believed_only_in_the_sources_words(claim, line, status):
    assert ruled(claim, "supported", PASSAGE[line], " ".join(PASSAGE))[0] == status


def test_the_reason_doesnt_guess_which_of_two_figures_is_the_right_one():
    quote = "The line is 9.2 kilometres long and has 17 stops."
    why = "The source has “9.2” and “17”, but not “12”."
    assert ruled("The line has 12 stops.", "supported", quote, quote) == ("contradicted", why)


def test_a_model_may_see_that_a_figure_is_in_the_wrong_place():
    assert ruled("It lent 36,500 books in 2022.", "contradicted", PASSAGE[1], PASSAGE[1])[0] == "contradicted"


def test_a_wrong_figure_is_still_open_in_other_words_and_settled_once_corrected():
    claim = Claim(sentence="Ferry fares rose by 9% in 2021.", status="contradicted", quote=QUOTE)
    texts = "Hello. In 2021, fares went up by 9%.", "Ferry fares rose by 4% in 2021.", "Only 9% of us swim."
    assert [claim.is_open_in(text) for text in texts] == [True, False, False]
