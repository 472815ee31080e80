import pytest

from revisions.engine.contradictions import contradictions
from revisions.engine.criteria_lines import read_lines
from revisions.engine.refusals import Invalid


def check_of(line):
    (criterion,) = read_lines(line).criteria
    return criterion.check and criterion.check.model_dump(mode="json", exclude_none=True)


@pytest.mark.parametrize(
    ("check", "lines"),
    [
        (
            {"kind": "words", "max": 119},
            ["under 120 words", "1. Under 120 Words.", "- fewer than one hundred and twenty words", "(b) < 120 words"],
        ),
        (
            {"kind": "words", "max": 99},
            ["Keep it under a hundred words", "The summary must be less than 100 words long"],
        ),
        (
            {"kind": "words", "max": 1200},
            [
                "at most 1,200 words",
                "1 200 words max",
                "no more than 1.200 words",
                "Word limit: 1200",
                "max 1.2k words",
            ],
        ),
        (
            {"kind": "words", "max": 250},
            ["250 words or fewer", "must not exceed 250 words", "• 250-word limit", "Length: max. 250 words"],
        ),
        ({"kind": "words", "min": 51}, ["more than fifty words"]),
        ({"kind": "words", "min": 50}, ["at least 50 words", "50+ words", "no fewer than 50 words"]),
        ({"kind": "words", "min": 100, "max": 150}, ["100-150 words", "between 100 and 150 words", "100–150 words"]),
        ({"kind": "words", "min": 270, "max": 330}, ["about 300 words", "300 words"]),
        ({"kind": "words", "min": 300, "max": 300}, ["exactly 300 words"]),
        (
            {"kind": "bullets", "min": 3, "max": 5},
            ["3 to 5 bullets", "2) Three to five bullet points", "use 3-5 bullets"],
        ),
        ({"kind": "bullets", "max": 0}, ["no bullet points", "don't use bullets"]),
        ({"kind": "characters", "max": 280}, ["max 280 characters", "MAX 280 CHARS", "up to 280 characters"]),
        ({"kind": "paragraphs", "min": 1, "max": 1}, ["one paragraph", "a single paragraph"]),
        ({"kind": "sentence_length", "max": 20}, ["no sentence over 20 words", "max 20 words per sentence"]),
        ({"kind": "sentence_length", "max": 19}, ["sentences under 20 words", "Keep sentences under twenty words"]),
        ({"kind": "reading_grade", "max": 8}, ["reading grade 8 or lower", "8th grade reading level"]),
        (
            {"kind": "avoids", "terms": ["synergy"]},
            [
                "never say synergy",
                "Don’t use the word “synergy”",
                "no 'synergy'",
                "never say synergy, ever",
                'avoid "synergy"',
            ],
        ),
        ({"kind": "avoids", "terms": ["synergy", "leverage"]}, ["never say synergy or leverage"]),
        ({"kind": "includes", "terms": ["$9"], "min": 1}, ["mention the price '$9'", "Must mention $9."]),
        ({"kind": "includes", "terms": ["it's free"], "min": 2}, ["say 'it's free' at least twice"]),
        ({"kind": "starts_with", "text": "Dear team,"}, ['start with "Dear team,"']),
        ({"kind": "ends_with", "text": "Thanks!"}, ["must end with “Thanks!”"]),
        ({"kind": "verbatim", "text": "As is"}, ['include "As is" verbatim', 'use the exact phrase "As is"']),
        ({"kind": "headings", "titles": ["Why", "How"]}, ["headings: Why, How", 'use the headings "Why" and "How"']),
        ({"kind": "keeps_facts"}, ["keep all the facts"]),
        ({"kind": "keeps_facts", "only": ["number", "date"]}, ["keep every number", "every number kept"]),
        ({"kind": "keeps_facts", "only": ["name", "number", "date"]}, ["don't change any names or numbers"]),
        ({"kind": "json"}, ["valid JSON"]),
        ({"kind": "punctuation", "marks": ["commas"], "max": 0}, ["no commas", "Do not use any commas."]),
        ({"kind": "punctuation", "marks": ["em dashes", "emoji"], "max": 0}, ["avoid em-dashes and emojis"]),
        ({"kind": "punctuation", "marks": ["em dashes"], "max": 0}, ["don't use an em dash", "no em-dashes"]),
        ({"kind": "punctuation", "marks": ["exclamation marks"], "max": 1}, ["at most one exclamation point"]),
        ({"kind": "capital_words", "max": 0}, ["no ALL CAPS", "no words in all caps"]),
        ({"kind": "placeholders", "max": 0}, ["no [placeholders]", "no placeholder text"]),
        ({"kind": "highlights", "min": 3, "max": 3}, ["highlight 3 key phrases"]),
        ({"kind": "title"}, ["needs a title", "include a headline"]),
        ({"kind": "postscript", "marker": "P.S."}, ["add a PS", "end with a P.S."]),
        ({"kind": "lower_case"}, ["all lowercase", "write in lower case only", "no capital letters"]),
        ({"kind": "upper_case"}, ["ALL CAPS", "use only capital letters", "in uppercase"]),
        ({"kind": "language", "language": "de"}, ["in German", "must be written in German", "Language: German"]),
        ({"kind": "placeholders", "max": 0}, ["no placeholders", "don't leave any placeholders"]),
        ({"kind": "placeholders", "min": 3}, ["include at least three placeholders"]),
        ({"kind": "highlights", "min": 2, "max": 4}, ["2 to 4 highlights"]),
        ({"kind": "capital_words", "max": 2}, ["at most 2 words in capitals"]),
        ({"kind": "title"}, ["has a title", "give it a title"]),
        ({"kind": "postscript", "marker": "P.S."}, ["end with a postscript", "add a P.S."]),
    ],
)
def test_lines_become_checks(check, lines):
    assert {line: check_of(line) for line in lines} == dict.fromkeys(lines, check)


@pytest.mark.parametrize(
    "line",
    [
        "no unnecessary hype",
        "no unnecessary commas",
        "polish",
        "in plain English",
        "use capitals",
        "a catchy title",
        "never say anything rude",
        "don't use jargon",
        "mention the price",
        "5 bullets, max 12 words",
        "each bullet under 10 words",
        "the title is under 10 words",
        "the introduction must be under 50 words",
        "keep the title under 10 words",
        "avoid hype such as 'revolutionary'",
        "mention 'cats' or 'dogs'",
        "don't start with 'I'",
        "explains the 3 words in the name",
    ],
)
def test_a_line_that_code_would_misread_stays_judged(line):
    assert check_of(line) is None


def test_which_lines_are_must_haves():
    typed = "under 9 words\nideally max 80 characters\nfriendly\nMust be polite\nnever condescending\nmusty"
    assert [c.must for c in read_lines(typed).criteria] == [True, False, False, True, True, False]


def test_one_line_can_hold_two_checks():
    criteria = read_lines("250 words at most with every number kept").criteria
    assert [(c.name, c.check.kind) for c in criteria] == [
        ("250 words at most", "words"),
        ("every number kept", "keeps_facts"),
    ]


def test_blank_lines_a_title_and_repeats_are_skipped():
    assert [c.name for c in read_lines("Criteria:\r\n\r\n1. Clear\r\n---\r\n2. clear\r\n").criteria] == ["clear"]


def test_too_many_lines_are_refused():
    assert len(read_lines([f"point {n}" for n in range(100)]).criteria) == 100
    with pytest.raises(Invalid, match="101 criteria; the limit is 100"):
        read_lines([f"point {n}" for n in range(101)])


def test_a_backward_range_names_its_line():
    with pytest.raises(Invalid, match=r"5 to 3 bullets.*above the max"):
        read_lines("5 to 3 bullets")


@pytest.mark.parametrize(
    "lines",
    [
        ["under 100 words", "at least 100 words"],
        ["mention 'Acme Cloud'", "never say cloud"],
        ["max 50 characters", "at least 60 words"],
        ["in German", "in French"],
        ["no square brackets", "at least 2 placeholders"],
        ["all lowercase", "at least 2 words in capitals"],
        ["start with 'Hi'", "start with 'Dear'"],
        ["at most 2 words", "end with 'all the best'"],
        ["at most 2 sentences", "max 10 words per sentence", "at least 30 words"],
    ],
)
def test_contradictions_are_found(lines):
    assert len(contradictions(read_lines(lines).criteria)) == 1


def test_checks_that_only_just_fit_are_no_contradiction():
    lines = ["at most 100 words", "at least 100 words", "mention 'cloudy'", "never say cloud", "3 to 5 bullets"]
    assert contradictions(read_lines(lines).criteria) == []


def test_ideally_softens_only_what_follows_it():
    criteria = read_lines("under 100 words, ideally under 80\nmax 9 bullets, ideally friendly").criteria
    assert [(c.must, c.check and c.check.max) for c in criteria] == [(True, 99), (False, 79), (True, 9), (False, None)]


def test_a_list_on_one_line_is_split_when_it_holds_a_limit():
    criteria = read_lines("clarity, no unnecessary hype, and under 120 words").criteria
    assert [(c.name, c.must) for c in criteria] == [
        ("clarity", False),
        ("no unnecessary hype", False),
        ("under 120 words", True),
    ]
    assert len(read_lines("warm, clear, and brief").criteria) == 1


@pytest.mark.parametrize("line", ["ends with a title", "starts with a postscript", "at least 2 commas"])
def test_a_line_that_no_check_fits_stays_judged(line):
    assert read_lines(line).criteria[0].check is None
