import json

import pytest

from revisions.engine.base.refusals import Invalid, TooLarge
from revisions.formats.rubric_file import parse_rubric, read_rubric
from revisions.formats.text_file import read_path

CLEAN = """name: Summary
criteria:
  - name: Length
    must: true
    check: {kind: words, max: 120}
  - name: Clarity 😀
    weight: 2
"""
DATA = {
    "name": "Summary",
    "criteria": [
        {"name": "Length", "must": True, "check": {"kind": "words", "max": 120}},
        {"name": "Clarity 😀", "weight": 2},
    ],
}


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# Ours\n---\n\n" + CLEAN + "    description:\n\n",
        CLEAN.replace("name", "Name").replace("words", "Words").replace("true", "Yes").replace("120", "'120'"),
        json.dumps(DATA),
        json.dumps(DATA, indent="\t"),
    ],
)
def test_a_rubric_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "r").write_bytes(saved.encode())
    rubric = read_rubric(tmp_path / "r").rubric
    assert rubric == parse_rubric(CLEAN)
    assert [(c.key, c.must, c.weight) for c in rubric.criteria] == [("length", True, 1), ("clarity", False, 2)]


def test_terms_are_taken_as_written():
    rubric = parse_rubric("criteria:\n- name: 2024\n  check: {kind: avoids, terms: [no, 1.10, 2024-01-02]}")
    assert (rubric.criteria[0].name, rubric.criteria[0].check.terms) == ("2024", ("no", "1.10", "2024-01-02"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("weight: 2", "weight: -1"), r"Line 7, criteria\[1\].weight"),
        (CLEAN.replace("weight: 2", "weight: .nan"), r"Line 7, criteria\[1\].weight"),
        (CLEAN.replace("weight", "wieght"), r"Line 7, criteria\[1\].wieght: There is no such field"),
        (CLEAN.replace("120", "many"), r"Line 5, criteria\[0\].check.max"),
        (CLEAN.replace("120}", "120"), "Line 6: this isn't valid YAML"),
        (CLEAN + "    weight: 3", "Line 8: “weight” is given twice"),
        (CLEAN.replace("Clarity 😀", "length"), "names must be unique"),
        ("criteria: []", "at least one criterion"),
        ("just words", "Line 1: This should be a set of named fields"),
        (CLEAN.replace("weight: 2", "weight: 0x_"), "Line 7: “0x_” isn't a valid value"),
        ("", "empty"),
        ("criteria: &a [*a]", "refers to itself"),
        ("criteria: [{name: a, weight: !!python/name:os.system ''}]", "isn't valid YAML"),
    ],
)
def test_a_malformed_rubric_names_its_line_or_field(text, message):
    with pytest.raises(Invalid, match=message):
        parse_rubric(text)


def test_a_file_that_is_not_utf8_or_too_large_is_refused_with_the_cause(tmp_path):
    file = tmp_path / "draft.txt"
    file.write_bytes("これは日本語の文章です。".encode("shift_jis"))
    with pytest.raises(Invalid, match="isn't UTF-8"):
        read_path(file)
    file.write_bytes(b"a" * (2 * 1024 * 1024 + 1))
    with pytest.raises(TooLarge):
        read_path(file)
