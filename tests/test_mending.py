"""Small edits, the checker's edits, assembled structures, and the guards against a pass won by damage."""

import pytest

from tests.scripted import prefers

pytestmark = pytest.mark.once  # The database plays no part in what a run chooses.

STORY = "The shop opened at nine. A queue had formed in the rain. Ada let everybody in at once."
LETTER = "Dear Bo,\n\nThe roof is mended now. It took the whole week.\n\nBest wishes,\nAda"


def rubric(*checks):
    return {"criteria": [{"name": f"c{n}", "must": True, "check": check} for n, check in enumerate(checks)]}


def candidate(doc):
    return doc.version(doc.manager["candidate"])["text"]


def answering(**replies):
    """A mender that gives, for each field that it is asked for, the next of that field's replies."""
    return lambda request: {name: replies[name].pop(0) for name in request.fields or ["sentence"] if replies.get(name)}


def test_the_checkers_edit_is_a_version_of_its_own_and_costs_no_call_or_round(api, model):
    model.texts = ["It Works."]
    doc = api.document("all lowercase", 'end with "any questions?"', run={"rounds": 1, "auto_accept": True})
    assert [(v["text"], v["model"]) for v in doc.versions] == [
        ("It Works.", "scripted"),
        ("it works.\n\nany questions?", "checker"),
    ]
    assert doc.version(2)["summary"].startswith("the checker's edit of v1")
    assert (doc.position, doc.run["stop_reason"]) == ((2, None, "accepted"), "rubric_met")
    assert [request.role for request in model.requests] == ["writer", "critic"]


def test_the_checker_leaves_a_text_alone_that_is_only_being_assessed(api, model):
    assert len(api.document("all lowercase", draft="It Works.", run={"rounds": 0}).versions) == 1


def test_the_checker_follows_the_writer_so_a_dropped_closing_line_loses_nothing(api, model, pages):
    model.texts, model.judge = ["It is warm."], prefers("warm")
    doc = api.document('end with "Thanks!"', draft="It is cold.\n\nThanks!", run={"note": "Warmer"})
    assert [(v["parent"], v["model"]) for v in doc.versions[1:]] == [(1, "scripted"), (2, "checker")]
    assert (candidate(doc), doc.version(3)["comparison"]["against"]) == ("It is warm.\n\nThanks!", 1)
    page = pages.get(doc.url).text
    assert "Code made this edit of v2, with no model, for “end with" in page
    assert "The rest of what changed since v1 was written by scripted." in page


def test_a_change_of_letter_case_loses_no_fact(api, model):
    doc = api.document("all lowercase", "keep all the facts", draft="Ada Byron paid $9 on 1 May 2024.")
    assert doc.version(2)["comparison"]["recommendation"] == "accept"


def test_a_draft_that_stops_after_its_required_opening_is_carried_on(api, model):
    model.texts = ["Name a fish. Repeat this first.", "Cod."]
    doc = api.document('start with "Name a fish."', task="Name a fish. Repeat this first.")
    assert [version["text"] for version in doc.versions] == ["Name a fish.\n\nCod."]


def test_a_text_that_only_restates_the_task_fails_whatever_the_critic_would_say(api, model):
    model.texts = ["Name a fish.", "Name a fish.", "Name a fish.\n\nCod."]
    doc = api.document('start with "Name a fish."', task="Name a fish. Repeat this first.")
    assert (doc.statuses(1)["Does the task"], candidate(doc)) == ("fail", "Name a fish.\n\nCod.")


def test_a_term_of_two_words_is_swapped_whole(api, model):
    model.mender = answering(sentence=[""], alternatives=[["memory box"]])
    check = {"kind": "includes", "terms": ["capsule"], "min": 0, "max": 1}
    doc = api.document(rubric=rubric(check), draft="Buy a time capsule. Bury the time capsule.", run={"rounds": 1})
    assert candidate(doc) == "Buy a time capsule. Bury the memory box."


@pytest.mark.parametrize(
    ("reworded", "result"),
    [("If it breaks, please call us.",) * 2, ("If it breaks, please hesitate to call us.", None), ("", None)],
)
def test_a_banned_phrase_goes_by_rewording_its_sentence_and_is_never_swapped(api, model, reworded, result):
    draft = "If it breaks, please don't hesitate to call us."
    model.texts, model.mender = [draft], answering(sentence=[reworded], alternatives=[["don't worry"]])
    doc = api.document('never say "don\'t hesitate"', draft=draft, run={"rounds": 1})
    assert [version["text"] for version in doc.versions[1:]] == [result] * bool(result)
    assert not result or doc.version(2)["comparison"]["recommendation"] == "accept"


def test_with_a_judged_must_have_the_checkers_edit_is_judged_like_any_other(api, model):
    model.judge = prefers("Works")
    doc = api.document("all lowercase", "must be formal", draft="It Works.", run={"rounds": 1, "max_calls": 4})
    assert (doc.verdicts(2)["must be formal"], doc.manager["candidate"]) == ("worse", None)


@pytest.mark.parametrize(
    ("check", "draft", "replies", "expected"),
    [
        (
            {"kind": "avoids", "terms": ["queue"]},
            STORY,
            {"sentence": ["A line had formed in the rain."]},
            STORY.replace("queue", "line"),
        ),
        (
            {"kind": "avoids", "terms": ["queue"]},
            STORY,
            {"sentence": ["A queue had formed."], "alternatives": [["queueing", "Orderly line"]]},
            STORY.replace("A queue", "An orderly line"),
        ),
        (
            {"kind": "punctuation", "marks": ["commas"]},
            "# Figs, nuts\n\n- Buy tea, milk, and jam.",
            {"sentence": ["Figs and nuts.", "Buy tea and milk and jam."]},
            "# Figs and nuts\n\n- Buy tea and milk and jam.",
        ),
        (
            {"kind": "paragraph_starts_with", "paragraph": 2, "text": "now"},
            LETTER,
            {"sentence": ["Now the roof is mended."]},
            LETTER.replace("The roof is mended now.", "Now the roof is mended."),
        ),
        (
            {"kind": "includes", "terms": ["ladder"]},
            LETTER,
            {"sentence": ["I have put your ladder back in the shed."]},
            LETTER.replace("week.", "week. I have put your ladder back in the shed."),
        ),
        (
            {"kind": "placeholders", "min": 1},
            STORY,
            {"sentence": ["Visit us at [address]."]},
            f"{STORY} Visit us at [address].",
        ),
        ({"kind": "title"}, STORY, {"title": ['"Opening day"']}, f"# Opening day\n\n{STORY}"),
        ({"kind": "postscript"}, LETTER, {"postscript": ["PS: Bring cake."]}, f"{LETTER}\n\nP.S. Bring cake."),
        ({"kind": "bullets", "min": 3}, "1. Figs\n2. Tea", {"points": [["- Jam"]]}, "1. Figs\n2. Tea\n3. Jam"),
        ({"kind": "bullets", "max": 2}, "- figs\n- tea\n- jam", {"drop": [["2", "1"]]}, "- figs\n- jam"),
        (
            {"kind": "highlights", "min": 2},
            STORY,
            {"phrases": [["not there", "the rain", "rain", "queue", "shop"]]},
            STORY.replace("the rain", "*the rain*").replace("queue", "*queue*"),
        ),
    ],
)
def test_a_small_edit_mends_a_check_and_leaves_the_rest_byte_for_byte(api, model, check, draft, replies, expected):
    model.mender = answering(**replies)
    doc = api.document(rubric=rubric(check), draft=draft, run={"rounds": 1})
    assert (candidate(doc), doc.run["stop_reason"]) == (expected, "rubric_met")
    assert (len(model.asked("writer")), len(model.asked("judge"))) == (0, 2)


def test_terms_are_spread_over_the_paragraphs_and_the_ending_stays_last(api, model):
    model.mender = answering(sentence=["He sold a fig and a nut.", '"She asked for jam."'])
    doc = api.document(
        "mention 'fig', 'nut' and 'jam'", draft="Ada came in.\n\nBo was busy.\n\nThen they shut the shop."
    )
    assert candidate(doc) == (
        "Ada came in. She asked for jam.\n\nBo was busy. He sold a fig and a nut.\n\nThen they shut the shop."
    )


def test_a_judge_can_turn_down_small_edits_of_a_persons_words(api, model):
    model.mender, model.judge = answering(sentence=["A brawl had formed in the rain."]), prefers("queue")
    doc = api.document("never say queue", draft=STORY, run={"rounds": 1, "auto_accept": True})
    assert (doc.verdicts(2)["Does the task"], doc.position) == ("worse", (1, None, "none"))


def test_small_edits_of_the_runs_own_draft_are_judged_once_they_are_offered(api, model):
    model.texts, model.mender = [STORY], answering(sentence=["A line had formed in the rain."])
    doc = api.document("never say queue")
    assert (candidate(doc), len(model.asked("judge"))) == (STORY.replace("queue", "line"), 2)
    assert doc.verdicts(2)["Does the task"] == "tie"


def test_a_small_edit_keeps_the_line_endings_and_stays_out_of_code(api, model):
    model.mender = answering(sentence=["The ladder is in the shed."], alternatives=[["main"]])
    draft = LETTER.replace("week.", "week on `master`.").replace("\n", "\r\n")
    doc = api.document("mention 'ladder'", "never say master", draft=draft, run={"rounds": 1})
    assert candidate(doc) == draft.replace("`.", "`. The ladder is in the shed.")


def test_only_english_is_trimmed(api, model):
    model.texts = [draft := "Das neue Programm darf auf diesem Rechner leider nicht installiert werden."]
    api.document("at most 10 words", draft=draft, run={"rounds": 1})
    assert (len(model.asked("writer")), model.asked("mender")) == (1, [])


def test_a_required_ending_is_not_taken_for_breaking_off(api, model):
    doc = api.document('end with "With all good wishes from the team,"', draft=STORY)
    assert doc.version(2)["comparison"]["recommendation"] == "accept"


@pytest.mark.parametrize(
    ("check", "reply"),
    [
        ({"kind": "avoids", "terms": ["queue"]}, "Bananas are yellow and curved."),
        ({"kind": "avoids", "terms": ["queue"]}, "No line had formed in the rain."),
        ({"kind": "avoids", "terms": ["nine"]}, "The shop opened at ten."),
        ({"kind": "includes", "terms": ["fig", "nut", "tea", "jam"]}, "Fig, nut, tea and jam."),
        ({"kind": "includes", "terms": ["fig"]}, 'Here is the word "fig" for you.'),
        ({"kind": "includes", "terms": ["fig"]}, "She picked up a fig and"),
        ({"kind": "includes", "terms": ["fig"]}, "A fig queue had formed in the rain."),
        ({"kind": "includes", "terms": ["fig"]}, "She sold one fig for $40."),
    ],
)
def test_a_small_edit_that_passes_by_damage_is_refused(api, model, check, reply):
    model.mender, model.texts = lambda request: {"sentence": reply}, [STORY]
    doc = api.document(rubric=rubric(check), draft=STORY, run={"rounds": 1})
    assert (len(doc.versions), doc.run["status"], bool(model.asked("mender"))) == (1, "done", True)


def test_a_small_edit_that_breaks_another_check_is_refused(api, model):
    model.mender = answering(sentence=["A crowd had formed in the rain."], alternatives=[["crowd", "line"]])
    doc = api.document("never say queue", "never say crowd", draft=STORY)
    assert candidate(doc) == STORY.replace("queue", "line")


def test_a_text_is_trimmed_by_deletion_and_no_further_than_its_limit(api, model):
    draft = (
        "We really did fit a total of 412 sensors along the streets. It was a very long summer for all. "
        "The streets with trees may be 1.8 degrees cooler than those without."
    )

    def mender(request):
        if "drop" in request.fields:
            return {"drop": ["1"]}
        shorter = request.part("sentence").replace("really ", "").replace("a total of ", "")
        return {"sentence": shorter.replace("may be", "are")}

    model.mender = mender
    assert candidate(api.document("at most 22 words", "keep every number", draft=draft)) == (
        "We really did fit 412 sensors along the streets. "
        "The streets with trees may be 1.8 degrees cooler than those without."
    )


def test_what_a_later_cut_made_needless_is_put_back(api, model):
    kept = "We really did fit 412 sensors along the streets of the old town in June and July."
    model.mender = lambda request: {"drop": ["1"], "sentence": ""}
    assert candidate(api.document("at most 18 words", draft=f"{kept} Summer was long and hot.")) == kept


def test_a_short_draft_is_continued_before_its_sign_off_without_repeats(api, model):
    more = [
        "The roof is mended now. The gutters are new too. And then we",
        "The week, the roof, the gutters, the whole.",
        "Come and see it in spring.",
    ]
    model.texts, model.mender = [LETTER], answering(more=[[{"topic": "x", "paragraph": text}] for text in more])
    expected = LETTER.replace("week.", "week.\n\nThe gutters are new too.\n\nCome and see it in spring.")
    assert candidate(api.document("at least 24 words")) == expected


def test_a_persons_own_text_is_not_continued_in_their_name(api, model):
    model.texts = [LETTER]
    api.document("at least 24 words", draft=LETTER, run={"rounds": 1})
    assert model.asked("mender") == []


def test_a_structure_is_asked_for_in_pieces_and_put_together_by_code(api, model):
    model.texts, model.mender = ["Go left."], answering(answers=[["Go north.", "Take the bus."]])
    doc = api.document(rubric=rubric({"kind": "alternatives", "divider": "***", "min": 2, "max": 2}))
    assert (candidate(doc), len(model.asked("judge"))) == ("Go north.\n\n***\n\nTake the bus.", 2)


def test_what_a_rewrite_broke_is_mended_so_that_its_gain_is_kept(api, model):
    model.texts, model.mender = ["It opened in 2019."], answering(title=["Our shop"])
    checks = rubric({"kind": "matches", "pattern": r"\d{4}"}, {"kind": "title"})
    assert candidate(api.document(rubric=checks, draft="# Shop\n\nIt is open.")) == "# Our shop\n\nIt opened in 2019."


def test_a_banned_mark_is_kept_out_by_the_schema(api, model):
    model.texts = ["Tea, jam."]
    api.document("no commas", draft="Tea, jam.", run={"rounds": 1})
    assert model.asked("mender")[0].fields["sentence"]["pattern"] == r'^[^"\\\n,]+$'


def test_a_model_that_gives_no_small_edit_is_soon_asked_for_the_whole_text_instead(api, model):
    model.texts = ["Fig. And a nut. And then some tea. Last of all we had jam with our bread."]
    doc = api.document("mention 'fig', 'nut', 'tea' and 'jam'", draft="Food.", run={"rounds": 1})
    assert (len(model.asked("mender")), doc.manager["candidate"]) == (2, 2)


@pytest.mark.parametrize(
    ("criterion", "draft", "revision", "guard"),
    [
        ("at least 40 words", STORY, f"{STORY} {STORY} {STORY}", "Doesn't repeat itself"),
        ("mention 'fig', 'nut', 'tea', 'jam'", STORY, f"{STORY} Fig nut tea jam.", "Uses the terms in real sentences"),
        ("at most 12 words", STORY, "The shop opened at nine. A queue had formed in the", "Finishes its last sentence"),
        ('start with "Dear team,"', "Hi all, it ships.", "Dear team,", "Shortens without gutting"),
    ],
)
def test_a_rewrite_that_passes_by_damage_is_set_aside(api, model, criterion, draft, revision, guard):
    model.texts = [revision]
    doc = api.document(criterion, draft=draft, run={"rounds": 1})
    assert (doc.statuses(2)[criterion], doc.verdicts(2)[guard], doc.manager["candidate"]) == ("pass", "worse", None)
