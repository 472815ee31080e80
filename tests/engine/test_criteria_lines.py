import pytest

from revisions.engine.base.refusals import Invalid
from revisions.engine.rubrics.contradictions import contradictions
from revisions.engine.rubrics.criteria_lines import read_lines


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


def checks_in(*lines):
    return [criterion.check and criterion.check.describe() for criterion in read_lines(lines).criteria]


@pytest.mark.parametrize(
    ("line", "understood"),
    [
        ("Limit to 150 words", "at most 150 words"),
        ("Keep it to 200 words", "at most 200 words"),
        ("Cut it down to 200 words", "at most 200 words"),
        ("Cut to about 200 words", "180 to 220 words"),
        ("Limit: 250 words", "at most 250 words"),
        ("Limit to 280 characters", "at most 280 characters"),
        ("Must fit in 280 characters", "at most 280 characters"),
        ("Abstract must not exceed 1,500 characters including spaces", "at most 1,500 characters"),
        ("Abstracts should not exceed 300 words", "at most 300 words"),
        ("Abstract: 150-250 words", "150 to 250 words"),
        ("Abstract: 250 words", "at most 250 words"),
        ("Essay: 1,000 words", "900 to 1,100 words"),
        ("Word count: 800–1,000 words", "800 to 1,000 words"),
        ("Manuscripts should be between 2,000 and 5,000 words in length", "2,000 to 5,000 words"),
        ("1500 words (+/- 10%)", "1,350 to 1,650 words"),
        ("2000 words ±5%", "1,900 to 2,100 words"),
        ("Keep your response to 3 sentences or less", "at most 3 sentences"),
        ("2-3 short paragraphs", "2 to 3 paragraphs"),
        ("No emojis or hashtags", "no emoji or hashtags"),
        ('Avoid words like "delve", "tapestry" and "leverage"', "never says “delve”, “tapestry” or “leverage”"),
        ("Write at an 8th grade reading level", "a reading grade of 8 or lower"),
        ("höchstens 200 Wörter", "at most 200 words"),
        ("Der Text darf 2.000 Zeichen nicht überschreiten", "at most 2,000 characters"),
        ("zwischen 100 und 150 Wörtern", "100 to 150 words"),
        ("mindestens drei Absätze", "at least 3 paragraphs"),
        ("Máximo 300 palabras", "at most 300 words"),
        ("no más de 500 palabras", "at most 500 words"),
        ("Entre 200 y 300 palabras", "200 to 300 words"),
        ("250 mots maximum", "at most 250 words"),
        ("Ne pas dépasser 1 500 signes, espaces compris", "at most 1,500 characters"),
        ("environ deux cents mots", "180 to 220 words"),
        ("400字以内", "at most 400 characters"),
        ("不超过五百字", "at most 500 characters"),
        ("字数：300～500字", "300 to 500 characters"),
        ("800字左右", "720 to 880 characters"),
        ("Up to 4,000 words, excluding references", None),
        ("Maximum 2,000 characters, without spaces", None),
        ("max 300 words; the title doesn't count", None),
        ("clear, under 300 words, references excluded", None),
        ("max. 2000 Zeichen, ohne Leerzeichen", None),
        ("400字以内（不含标点）", None),
        ("Cut 200 words", None),
        ("Shorten by 200 words", None),
        ("Cut 100 to 200 words", None),
        ("Cut at least 50 words", None),
        ("Add 200 words", None),
        ("200 words more", None),
        ("Limit to about 200 words", None),
        ("Not 200 words", None),
        ("unas 500 palabras", "450 to 550 words"),
        ("3 hundred words", "270 to 330 words"),
        ("2-3k words", "2,000 to 3,000 words"),
        ("2千字以内", "at most 2,000 characters"),
        ("3-5千字", "3,000 to 5,000 characters"),
        ("2千5百字以内", None),
        ("two to three hundred words", None),
        ("三到五百字", None),
        ("4-500 words", None),
        ("two 500-word essays", None),
        ("500 words; 600 at most", None),
        ("Paragraph 3", None),
        ("50 words a post", None),
        ("3 paragraphs of 100 words", None),
        ("Title: 10 words", None),
        ('Include a "call to action"', None),
    ],
)
def test_a_limit_as_people_word_it_is_read_rightly_or_left_to_a_model(line, understood):
    assert checks_in(line) == [understood]


def test_one_paragraph_of_some_length_is_two_checks():
    assert checks_in("A single paragraph of about 200 words") == ["exactly 1 paragraph", "180 to 220 words"]


@pytest.mark.parametrize(
    ("other", "whole"),
    [
        ("Manuscript: 5,000 words", False),
        ("Title: under 12 words", False),
        ("at most 5,000 words", False),
        ("one paragraph", True),
        ("no sentence over 25 words", True),
        ("clear to a newcomer", True),
    ],
)
def test_a_limit_on_a_kind_of_text_covers_the_whole_unless_another_names_something_else(other, whole):
    assert checks_in("Abstract: 250 words", other)[0] == ("at most 250 words" if whole else None)
