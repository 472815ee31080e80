import pytest

from revisions.engine.base.refusals import Invalid
from revisions.engine.rubrics.checks import KINDS
from revisions.engine.rubrics.rubric import build_rubric
from revisions.engine.text import prose


def run(text, own=None, /, **check):
    return build_rubric({"criteria": [{"name": "It", "check": check}]}).criteria[0].check.run(text, own)


@pytest.mark.parametrize(
    ("kind", "text", "count"),
    [
        ("words", "Don't over-think it.", 3),
        ("words", "# Title\n\n- **one** _two_\n1. [three](https://example.com/a b)\n\n> four\n\n---", 6),
        ("words", "[one two](https://example.com) ![not read](x.png)", 2),
        ("words", "| a | b |\n|---|---|\n| c | d |", 4),
        ("words", "你好，世界 and カナ", 7),
        ("words", "one—two — three", 3),
        ("words", "It costs $1,200.50 now", 4),
        ("words", "", 0),
        ("characters", "  e\u0301👩‍👩‍👧 a\n", 4),
        ("characters", "a\r\nb", 3),
        ("sentences", "# Head\n\nDr. Lee paid 3.5 euros. Why?\nWho\nknows!\n\n- An item", 4),
        ("sentences", "你好。再见。", 2),
        ("sentences", "<<A title>>\n\n**Another**\n\nOnly this.", 1),
        ("paragraphs", "# Head\n\nOne\nstill one.\n\n\n\nTwo.\r\n\r\nThree.", 3),
        ("bullets", "- a\n* b\n\n1. c\n\n**bold** start\n\n• d\n\n```\n- code\n```", 4),
    ],
)
def test_counting(kind, text, count):
    assert run(text, kind=kind, min=count, max=count).status == "pass"
    assert run(text, kind=kind, min=count + 1).misses == {kind: 1}


THANKS = "Thank you to everybody who helped with the fair this year, and above all to those who came early."
NAMES = "María García, José Hernández, Lucía Fernández, Javier Rodríguez, Carmen López y Álvaro Jiménez"
CASES = [
    ({"kind": "includes", "terms": ["don't", "$9"]}, "DON’T pay $9.", "Don't pay $9.99."),
    ({"kind": "includes", "terms": ["cat"], "min": 2, "max": 2}, "Cat, cat's catalogue", "cat cat cat"),
    ({"kind": "includes", "terms": ["new  importer"]}, "the **new**\nimporter", "renew importer"),
    ({"kind": "includes", "terms": ["C++", "世界"]}, "C++ 你好世界和平", "C 世界"),
    ({"kind": "avoids", "terms": ["synergy", "can"]}, "Synergyx can't", "_Synergy_!"),
    ({"kind": "terminology", "swaps": {"utilise": "use"}}, "We use it", "We utilise it"),
    ({"kind": "matches", "pattern": r"\d{4}", "max": 1}, "In 2024", "2024 or 2025"),
    ({"kind": "avoids", "terms": ["Don’t hesitate"]}, "Don't wait.", "Do not hesitate."),
    ({"kind": "avoids", "terms": ["we are thrilled"]}, "We're glad.", "We’re thrilled."),
    ({"kind": "avoids", "terms": ["don't", "it is"]}, "Do not go. It's late.", "Don't go."),
    ({"kind": "avoids", "terms": ["café"]}, "A cafe", "A cafe\u0301"),
    ({"kind": "includes", "terms": ["rose\u0301"]}, "A rosé", "A rose"),
    ({"kind": "matches", "pattern": "!", "max": 0}, "Calm.", "Loud!"),
    ({"kind": "starts_with", "text": "Dear team"}, "\n**Dear team**, hello", "dear team"),
    ({"kind": "ends_with", "text": "That's all."}, "Yes. That’s all.\n", "That's all. Bye"),
    ({"kind": "verbatim", "text": "As is, where is"}, "Sold. As is,\nwhere is.", "as is, where is"),
    ({"kind": "headings", "titles": ["Why", "How"]}, "# why\n\n## Aside\n\nHow\n---", "# How\n# Why"),
    ({"kind": "headings", "titles": ["Why"]}, "## 1. Why:", "Why not"),
    ({"kind": "sentence_length", "max": 3}, "One two three. Four.", "One two three four."),
    ({"kind": "reading_grade", "max": 5}, "The cat sat on the mat.", "Institutional accountability necessitates it."),
    ({"kind": "json"}, '```json\n{"a": 1}\n```', '{"a": NaN}'),
    ({"kind": "json", "schema": {"required": ["a"]}}, '{"a": 1}', '{"b": 1}'),
    ({"kind": "includes", "terms": ["pull", "cherry"], "any_form": True}, "He pulled cherries.", "A pulley, a cherry"),
    ({"kind": "bullets", "marker": "*", "min": 2, "max": 2}, "* a\n* b", "1. a\n2. b"),
    ({"kind": "placeholders", "max": 0}, "See [this](https://example.com) and `[x y]`.", "Dear [name],"),
    ({"kind": "highlights", "min": 2}, "It is *new* and __fast__.", "* a *new* item\n* 2 * 3 * 4 and snake_case_name"),
    ({"kind": "capital_words", "max": 1}, "I like NASA.", "I LIKE NASA."),
    ({"kind": "lower_case"}, "see https://example.com/Docs, `README` or 世界", "see Émile"),
    ({"kind": "upper_case"}, "SEE https://example.com/docs", "STRAßE"),
    ({"kind": "punctuation", "marks": ["commas", "colons"]}, "See https://example.com/a,b now.", "你好，世界"),
    ({"kind": "punctuation", "marks": ["emoji"], "max": 1}, "Hi 👩‍👩‍👧 #1 ©", "Hi 😀 ❤️"),
    ({"kind": "language", "language": "German"}, "Das Paket kommt am Montag.", "The parcel will come on Monday."),
    ({"kind": "punctuation", "marks": ["colons"]}, "At 10:30\n\n|a|\n|:-:|\n|b|", "At 10: tea"),
    ({"kind": "punctuation", "marks": ["square brackets", "parentheses"]}, "See [it](a.md).", "Dear [name]"),
    ({"kind": "upper_case"}, "TAKE 5 mg OR 20 µg. SEE example.com/Shop.", "TAKE 5 pills"),
    ({"kind": "postscript"}, "Bye.\n\nP.S. Soon.", "P.S. Soon.\n\nBye."),
    ({"kind": "highlights", "max": 0}, "It is 2*3*4.", "It is *so*."),
    ({"kind": "postscript"}, "Bye. P.S. Bring cake.", "She teaches at P.S. 118 now."),
    ({"kind": "bullets", "marker": "*", "min": 1, "max": 1}, "1. a\n\n* b", "* a\n* b"),
    ({"kind": "language", "language": "en"}, f"{THANKS}\n\n{NAMES}", "Muchas gracias a todos por venir esta noche."),
    ({"kind": "title"}, "# Spring\n\nIt rains.", "It rains.\n\n# Spring"),
    ({"kind": "title", "before": "<<", "after": ">>"}, "<<Spring>>\n\nIt rains.", "<<title>>\n\nIt rains."),
    ({"kind": "postscript"}, "Bye.\n\np. s. Bring cake.", "Bye.\n\nP.S."),
    ({"kind": "parts", "min": 2, "max": 2}, "One.\n\n---\n\nTwo.", "One.\n\n---\n\n---\n\nTwo."),
    ({"kind": "alternatives", "divider": "***", "min": 2}, "Yes. *** No.", "Yes.\n***\nyes."),
    ({"kind": "paragraph_starts_with", "paragraph": 2, "text": "so"}, "Rain.\n\n“So, no.”", "So.\n\nSoon, so."),
    ({"kind": "keeps_facts"}, "Three met Ada Byron on May 1, 2024.", "Three met Ada Brown on May 1, 2024."),
    ({"kind": "keeps_facts", "only": ["number"]}, "There were 3.", "Ada Byron met some on 1 May 2024."),
]


@pytest.mark.parametrize(("check", "good", "bad"), CASES)
def test_a_check_passes_one_text_and_fails_another(check, good, bad):
    own = "On 1 May 2024, 3 people met Ada Byron."
    assert run(good, own, **check).status == "pass"
    assert run(bad, own, **check).status == "fail"


def test_every_kind_has_a_case():
    counts = {"words", "characters", "sentences", "paragraphs", "bullets"}
    assert {check["kind"] for check, _, _ in CASES} | counts == set(KINDS)


def test_the_reading_grade_follows_the_formula():
    assert run("The happy dog jumped over little boxes.", kind="reading_grade", max=9).measure == "5.7"


def test_one_passage_in_another_language_fails_and_a_word_is_too_little_to_tell():
    german = "Das Paket kommt am Montag, und wir bitten Sie, dann zu Hause zu sein oder einen Nachbarn zu fragen. "
    english = "If nobody is at home when the driver comes, the parcel will be taken to the nearest post office."
    assert "Part of it is in English" in run(f"{german * 3}\n\n{english}", kind="language", language="de-AT").detail
    assert run("Hallo", kind="language", language="de").status == "unknown"


def test_a_failure_states_the_exact_fact():
    assert run("a b c d e", kind="words", max=3).detail == "It has 5 words, 2 too many; it should have at most 3 words."


def test_a_banned_term_is_located_in_the_source():
    assert run("😀 Pure **synergy**.", kind="avoids", terms=["synergy"]).spans == (prose.Span(9, 16),)


def test_a_slow_pattern_times_out_as_unknown():
    outcome = run("a" * 60 + "!", kind="matches", pattern="^(a|aa)+$")
    assert (outcome.status, "timed out" in outcome.detail) == ("unknown", True)


def test_a_slow_pattern_in_a_schema_times_out_too(monkeypatch):
    monkeypatch.setattr("revisions.engine.rubrics.checks.json_text.SCHEMA_SECONDS", 1)
    assert run('"' + "a" * 60 + '!"', kind="json", schema={"pattern": "^(a+)+$"}).status == "unknown"


def test_a_remote_reference_is_not_followed(server):
    server.listing.body = {"type": "object"}
    outcome = run("{}", kind="json", schema={"$ref": f"{server.url}/models"})
    assert (outcome.status, "not followed" in outcome.detail) == ("unknown", True)


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"kind": "words"}, "a min, a max or both"),
        ({"kind": "words", "min": 5, "max": 2}, "above the max"),
        ({"kind": "words", "max": True}, "should be a number"),
        ({"kind": "words", "limit": 3}, "check.limit: There is no such field"),
        ({"kind": "language", "language": "Elvish"}, "can't be recognised"),
        ({"kind": "punctuation", "marks": ["dots"]}, "commas"),
        ({"kind": "rhymes"}, "no kind of check called 'rhymes'"),
        ({"kind": "avoids", "terms": [" "]}, r"terms\[0\]"),
        ({"kind": "matches", "pattern": "("}, "not a regular expression"),
        ({"kind": "matches", "pattern": "((a{999}){999}){999}"}, "repeats too often"),
        ({"kind": "json", "schema": {"type": 3}}, "not a JSON schema"),
        ({"kind": "json", "schema": {"pattern": "a{99999999999999999999}"}}, "repeats too often"),
    ],
)
def test_a_malformed_check_is_refused(check, message):
    with pytest.raises(Invalid, match=message):
        run("", **check)
