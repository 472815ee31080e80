import pytest

from revisions.engine.claims import Claim, ruled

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


def test_a_wrong_figure_is_still_open_in_other_words_and_settled_once_corrected():
    claim = Claim(sentence="Ferry fares rose by 9% in 2021.", status="contradicted", quote=QUOTE)
    texts = "Hello. In 2021, fares went up by 9%.", "Ferry fares rose by 4% in 2021.", "Only 9% of us swim."
    assert [claim.is_open_in(text) for text in texts] == [True, False, False]
