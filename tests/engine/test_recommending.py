import pytest

from revisions.engine.comparison import Difference, recommend
from revisions.engine.critique import Critique, Result
from revisions.engine.rubric import Criterion


def advice(*rows, concerns=()):
    """A row is "name verdict status"; a name may end in ! for a must-have."""
    parsed = [(Criterion(key=n.rstrip("!"), name=n, must=n.endswith("!")), v, s) for n, v, s in map(str.split, rows)]
    critique = Critique(edition=1, results=[Result.of(criterion, status, "") for criterion, _, status in parsed])
    return recommend([Difference.of(criterion, verdict, "") for criterion, verdict, _ in parsed], concerns, critique)[0]


@pytest.mark.parametrize(
    ("expected", "rows"),
    [
        ("accept", ["a better pass", "b! tie pass"]),
        ("accept", ["a better fail", "b unclear unknown"]),
        ("accept", ["a better pass", "standing:task! unclear unknown", "standing:preferences unclear unknown"]),
        ("undecided", ["a better pass", "b unclear pass", "c unclear pass"]),
        ("undecided", ["a better pass", "b! unclear pass"]),
        ("undecided", ["a better pass", "b! tie fail"]),
        ("undecided", ["a better pass", "b! tie unknown"]),
        ("undecided", ["a better pass", "standing:task! tie fail"]),
        ("undecided", ["a better pass", "b better pass", "c worse pass"]),
        ("undecided", ["a tie pass"]),
        ("reject", ["a worse pass", "b tie pass"]),
        ("reject", ["a better pass", "b better pass", "c! worse pass"]),
        ("reject", ["a better pass", "standing:task! worse pass"]),
    ],
)
def test_the_recommendation(expected, rows):
    assert advice(*rows) == expected


def test_a_concern_about_facts_stands_in_the_way_of_accept():
    assert advice("a better pass", concerns=["it lost your 3"]) == "undecided"
