"""Good revisions stand, and a bad change costs only itself."""

import pytest

from revisions.engine.briefs.brief import TASK_KEY
from revisions.engine.evaluation.trust import pairs
from revisions.models import JudgeTest
from tests.conftest import Doc
from tests.scripted import changed, likely, prefers

pytestmark = pytest.mark.once

OLD = "Frankly, the prices include tax. We may refund you within 14 days."
GOOD = "Our prices include tax. We may refund you within 14 days."
BAN = "never say frankly"


def queries(doc, number=2):
    return [(q["old"], q["new"], q["status"]) for q in doc.version(number)["comparison"]["queries"]]


def answer(doc, how, number=2, expect=None):
    query = doc.version(number)["comparison"]["queries"][0]["id"]
    return doc.api.post(f"{doc.path}/versions/{number}/queries/{query}", expect, answer=how)


@pytest.mark.once
@pytest.mark.parametrize(
    ("old", "new", "given"),
    [
        ("Frankly, we meet in Febuary.", "We meet in February.", {}),
        ("Dear Sir, frankly I apply.", "Dear Ms Okafor, I apply.", {"material": "Write to Ms Okafor."}),
        ("Frankly, ask the NHS.", "Ask the National Health Service.", {}),
        (
            "Frankly: Sehr geehrte Damen und Herren, die Lieferung der Ware hat leider eine Verspätung von 3 Tagen.",
            "Guten Tag, Ihre Bestellung erreicht Sie leider erst mit einer Verzögerung von 3 Tagen.",
            {},
        ),
    ],
)
def test_what_a_model_finds_harmless_stands_and_may_be_accepted_unread(api, proved, old, new, given):
    proved.texts = [new]
    doc = api.document(BAN, draft=old, run={"auto_accept": True}, **given)
    assert (doc.position, doc.version(2)["text"], queries(doc)) == ((2, None, "accepted"), new, [])


@pytest.mark.once
def test_a_summary_may_drop_details(api, proved):
    details = " ".join(f"Depot {n} sent {n * 7} parcels that week." for n in range(11, 21))
    proved.texts, proved.judge, proved.seen_to = ["All depots sent parcels."], prefers("All"), [1]
    doc = api.document("brief", task="Sum it up.", draft=details, run={"depth": "condense"})
    assert (doc.position, doc.blockers(2)) == ((1, 2, "pending"), [])
    assert "detail may go" in proved.asked("auditor")[0].prompt


def test_a_harmful_change_is_mended_alone_and_the_rest_stands(api, proved):
    proved.texts = [GOOD.replace("include", "exclude")]
    proved.auditor = lambda old, new: [changed("include", "exclude", replacement="include")]
    doc = api.document(BAN, draft=OLD)
    assert [version["text"] for version in doc.versions[1:]] == [GOOD.replace("include", "exclude"), GOOD]
    assert (doc.position, doc.blockers(3)) == ((1, 3, "pending"), [])
    assert queries(doc, 3) == [("include", "exclude", "mended")]


@pytest.fixture
def queried(api, proved):
    proved.texts = [GOOD.replace("may", "will")]
    doubt = changed("may refund", "will refund", "doubtful", "may refund", "Is it now a <b>promise</b>?")
    proved.auditor = lambda old, new: [doubt] if "will" in new else []
    return api.document(BAN, draft=OLD, run={"auto_accept": True, "rounds": 1})


def test_a_query_stops_an_accept_unread_but_not_the_advice(pages, queried):
    comparison = queried.version(2)["comparison"]
    assert (queried.position, queried.blockers(2)) == ((1, 2, "pending"), ["query_open"])
    assert (comparison["recommendation"], "worse" in queried.verdicts(2).values()) == ("accept", False)
    assert "1 open query, on “will refund”" in comparison["reason"]
    assert "Is it now a &lt;b&gt;promise&lt;/b&gt;?" in pages.get(queried.url).text


def test_a_change_that_was_meant_is_not_asked_about_again(queried):
    answer(queried, "confirm")
    assert (queries(queried), queried.blockers(2)) == ([("may refund", "will refund", "confirmed")], [])
    assert answer(queried, "confirm", expect=409)["code"] == "answered"
    queried.revise(rounds=0)
    assert (queries(queried), queried.blockers(2)) == ([("may refund", "will refund", "confirmed")], [])


def test_restoring_gives_the_persons_words_back_and_keeps_the_rest(queried):
    assert answer(queried, "restore")["text"] == GOOD
    assert (queried.position, "query_open" in queried.blockers(3)) == ((1, 3, "pending"), False)


def test_a_query_can_be_answered_on_the_page(pages, queried):
    (query,) = queried.version(2)["comparison"]["queries"]
    sent = pages.post(
        f"{queried.url}queries/",
        {"version": 2, "query": query["id"], "answer": "confirm", "expected_state": queried.manager["state"]},
    )
    assert (sent.status_code, queried.blockers(2)) == (302, [])


@pytest.mark.parametrize(("note", "asked"), [(None, [("14", "41", "open")]), ("It is 41 days now.", [])])
def test_only_a_person_clears_a_changed_figure(api, proved, note, asked):
    proved.texts, proved.seen_to = [GOOD.replace("14", "41")], [1, 2, 3]
    proved.auditor = lambda old, new: [changed("14", "41", "fine")]
    assert queries(api.document(BAN, draft=OLD, run={"note": note, "rounds": 1})) == asked


@pytest.mark.once
@pytest.mark.parametrize(("seen_to", "asked"), [([], 1), ([1], 0)])
def test_a_models_silence_does_not_clear_a_lost_hedge(api, proved, seen_to, asked):
    proved.texts, proved.seen_to = [GOOD.replace("may ", "")], seen_to
    assert len(queries(api.document(BAN, draft=OLD, run={"rounds": 1}))) == asked
    assert "1. “may” has gone" in proved.asked("auditor")[0].prompt


@pytest.mark.once
def test_an_audit_that_cant_be_read_clears_nothing(api, proved):
    proved.texts, proved.auditor = [GOOD], lambda old, new: "mumble"
    doc = api.document(BAN, draft=OLD, run={"auto_accept": True})
    assert (doc.position, doc.blockers(2)) == ((1, 2, "pending"), ["not_audited"])


@pytest.mark.once
def test_words_that_are_not_in_the_text_are_neither_quoted_nor_replaced(api, proved):
    proved.texts, proved.auditor = [GOOD], lambda old, new: [changed("a dog", "the cat", replacement="the dog")]
    doc = api.document(BAN, draft=OLD, run={"rounds": 1})
    assert (len(doc.versions), queries(doc)) == (2, [("", "", "open")])


def test_a_documents_language_is_detected_and_can_be_changed(api, model):
    doc = api.document("klar", draft="Die Lieferung der Ware hat sich leider um einige Tage verzögert.")
    assert api.get(doc.path)["language"] == "de"
    assert all("German" in request.prompt for request in model.requests)
    model.requests.clear()
    api.send("patch", doc.path, {"language": "nl"})
    assert api.get(doc.revise().path)["language"] == "nl"
    assert {"Dutch" in request.prompt for request in model.requests} == {True}
    api.send("patch", doc.path, {"language": "Elvish"}, expect=422)


def test_two_texts_from_anywhere_are_compared_and_never_revised(api, proved):
    proved.auditor, proved.judge = (
        lambda old, new: [changed("include", "exclude", replacement="include")],
        prefers("Our"),
    )
    doc = Doc(api, api.post("/comparisons", old=OLD, new=GOOD.replace("include", "exclude"))["id"]).work()
    assert (len(doc.versions), proved.asked("writer"), doc.blockers(2)) == (2, [], ["query_open"])
    assert (queries(doc), doc.verdicts(2)["Clear"]) == ([("include", "exclude", "open")], "better")


def test_the_page_compares_two_texts_and_keeps_them_if_it_cant(pages, model):
    refused = pages.post("/documents/compare/", {"old": OLD, "new": OLD})
    assert (refused.status_code, "nothing to compare" in refused.text, refused.text.count(OLD)) == (422, True, 2)
    assert pages.post("/documents/compare/", {"old": OLD, "new": GOOD}).status_code == 302


def test_the_many_figures_of_a_story_are_one_query(api, proved):
    story = "She had " + ", ".join(f"{n} hens" for n in range(11, 20)) + "."
    proved.texts = [f"Frankly, it rained. {story}", *[f"It rained. {story}"] * 3]
    doc = api.document(BAN)
    assert queries(doc) == [("", " … ".join(map(str, range(11, 20))), "open")]


def test_the_word_that_is_mended_is_the_one_that_changed(api, proved):
    proved.texts = ["We will write to you soon. We will waive the fee."]
    proved.auditor = lambda old, new: [changed("may", "will", replacement="may")]
    doc = api.document(BAN, draft="Frankly, we will write to you soon. We may waive the fee.", run={"rounds": 1})
    assert doc.version(3)["text"] == "We will write to you soon. We may waive the fee."


def test_confirming_one_figure_clears_no_other_change_to_that_figure(api, proved):
    proved.texts = ["Reply within 14 days. The fee is 30 pounds.", "Reply within 30 days. The fee is 30 pounds."]
    doc = api.document(BAN, draft="Frankly, reply within 14 days. The fee is 25 pounds.", run={"rounds": 1})
    answer(doc, "confirm")
    doc.revise(note="Shorter.", rounds=1)
    assert [(old, status) for old, _, status in queries(doc, 3) if status == "open"] == [("14", "open")]


def test_a_query_outlasts_a_later_audit_that_overlooks_it(queried, proved):
    proved.texts, proved.auditor = [GOOD.replace("may", "will").replace("Our", "All")], lambda old, new: []
    queried.revise(note="Say all.", rounds=1)
    assert queries(queried, 3) == [("may refund", "will refund", "open")]


def test_a_query_on_a_compared_text_outlasts_the_rewording_of_it(api, proved):
    proved.auditor = lambda old, new: [changed("The price includes", "The price excludes")] if "incl" in old else []
    texts = {"old": "The price includes delivery.", "new": "The price excludes delivery."}
    doc = Doc(api, api.post("/comparisons", **texts)["id"]).work()
    proved.texts = ["Our price excludes delivery."]
    assert "query_open" in doc.revise(note="Say our.", rounds=1).blockers(3)


def test_a_query_on_a_sentence_outlasts_the_mending_of_a_word_in_it(api, proved):
    old, new = "You can cancel, and the price includes it.", "You can always cancel, and the price excludes it."
    proved.texts = [new]
    proved.auditor = lambda *_: [changed(old, new, "doubtful"), changed("includes", "excludes", replacement="includes")]
    doc = api.document(BAN, draft=f"Frankly: {old}", run={"rounds": 1})
    assert [(new, status) for _, new, status in queries(doc, 3)] == [
        (doc.version(3)["text"], "open"),
        ("excludes", "mended"),
    ]


def test_no_model_clears_a_figure_that_gave_way_to_another_of_the_texts_own(api, proved):
    old = "Frankly, the deposit is 200 pounds. Tenants must remit a monthly rental payment of 900 pounds to us."
    proved.texts, proved.seen_to = ["The deposit is 200 pounds. Rent: 200 pounds every month, paid to us."], [1, 2, 3]
    assert [old for old, *_ in queries(api.document(BAN, draft=old))] == ["900"]


def test_an_audit_that_ran_out_of_room_is_not_complete(api, proved):
    proved.texts, proved.auditor = [GOOD], lambda old, new: [changed("", "Our", "fine")] * 20
    assert api.document(BAN, draft=OLD).blockers(2) == ["not_audited"]


def test_a_sign_off_is_no_broken_sentence_and_a_checkers_edit_costs_the_chat_turn_nothing(api, model):
    model.texts = ["Please use the form.\n\nKind regards,"]
    swap = {"name": "Terms", "check": {"kind": "terminology", "swaps": ["utilise -> use"]}}
    doc = api.document(rubric={"criteria": [swap]}, draft="You must utilise the form.")
    assert doc.position == (1, 3, "pending")


def test_what_was_settled_stays_listed_on_later_versions(queried):
    answer(queried, "confirm")
    queried.edit(queried.version(2)["text"] + " Thanks.", 2)
    assert queries(queried, 3) == [("may refund", "will refund", "confirmed")]
    assert queried.version(3)["comparison"]["summary"].startswith("It is better on")


@pytest.fixture
def weak(proved):
    verdicts = ["better"] * 8 + ["unclear"] * (len(pairs()) - 8)
    answers = [{"defect": "", "verdict": verdict, "position_biased": False} for verdict in verdicts]
    JudgeTest.objects.filter(role="judge").update(answers=answers)
    return proved


def test_a_weak_model_is_asked_about_each_changed_sentence_and_mends_nothing(api, weak):
    def chooser(request):
        different = 0.9 if "exclude" in request.body["messages"][-1]["content"] else 0.6
        return likely({"A": 1} if request.has("text_a") else {"Different": different, "Same": 1 - different})

    weak.texts, weak.chooser = (
        [GOOD.replace("include", "exclude").replace("refund", "repay"), "Tax is out. So"],
        chooser,
    )
    doc = api.document(BAN, draft=OLD)
    assert (len([r for r in weak.asked("chooser") if not r.has("text_a")]), len(doc.versions)) == (2, 2)
    assert queries(doc) == [("Frankly, the prices include tax.", "Our prices exclude tax.", "open")]
    assert doc.versions[1]["comparison"]["queries"][0]["question"] == "Tax is out. Is that what you meant?"


@pytest.mark.parametrize(
    ("as_b", "as_a", "verdict"),
    [(0.8, 0.95, "better"), (0.1, 0.1, "worse"), (0.6, 0.7, "unclear"), (0.4, 0.9999, "unclear"), (1, 1, "better")],
)
def test_a_weak_judge_gives_a_verdict_only_where_it_is_sure_in_both_orders(api, weak, as_b, as_a, verdict):
    def chooser(request):
        if not request.has("text_a"):
            return likely({"Same": 1})
        new, old, share = ("A", "B", as_a) if request.part("text_a") == GOOD else ("B", "A", as_b)
        return f"{new} is better." if share == 1 else likely({new: share, old: 1 - share})

    weak.texts, weak.chooser = [GOOD, "Text A is plainer."], chooser
    results = api.document(BAN, draft=OLD, run={"rounds": 1}).versions[1]["comparison"]["results"]
    (judged,) = (result for result in results if result["key"] == TASK_KEY)
    assert (judged["verdict"], judged["reason"]) == (verdict, "" if verdict == "unclear" else "v2 is plainer.")


def test_a_weak_writer_shortens_sentence_by_sentence_until_the_text_fits_and_keeps_its_figures(api, weak):
    shorter = {
        "It should be noted that the fee for the whole of the year comes to a total of £25 in all.": (
            "The fee for the whole of the year is £52."
        ),
        "We would so much like to thank all of you for the help that you gave us.": "Thank you all for helping us so.",
        "The hall is open on each and every day of the week.": "The hall is open every day.",
    }
    draft = " ".join(shorter)
    weak.writer = lambda request: shorter.get(request.body["messages"][-1]["content"].rpartition("words: ")[2], draft)
    doc = api.document("at most 42 words", draft=draft, run={"rounds": 1})
    fee, thanks, _ = shorter
    assert (doc.versions[-1]["text"], fee in draft) == (draft.replace(thanks, shorter[thanks]), True)


def test_a_firm_cut_that_changes_the_meaning_gives_way_to_a_gentle_one(api, weak):
    draft, gentle = (
        "We would so much like to thank all of you for the help that you gave us.",
        "We thank all of you for your help.",
    )

    def writer(request):
        asked = request.body["messages"][-1]["content"]
        return (
            "We thank some of you for a little help."
            if asked.startswith("In at most")
            else gentle
            if asked == draft
            else draft
        )

    weak.writer = writer
    weak.chooser = lambda request: likely({"Different" if "little" in request.prompt else "Same": 1})
    assert api.document("at most 10 words", draft=draft, run={"rounds": 1}).versions[-1]["text"] == gentle


def test_a_weak_writer_proofreads_the_text_alone(api, weak):
    weak.texts = ["Their plan is good."]
    doc = api.document("vivid", draft="There plan is good.", run={"depth": "proofread", "rounds": 1})
    (asked, *_) = weak.asked("writer")
    assert (doc.versions[1]["text"], "vivid" in asked.prompt, asked.body["temperature"]) == (
        "Their plan is good.",
        False,
        0,
    )


def test_the_last_few_words_are_cut_in_the_same_round(api, weak):
    draft = "We would so much like to thank all of you for the help that you gave us."
    steps = {
        draft: "We would like to thank you for the help you gave us.",
        "We would like to thank you for the help you gave us.": "We thank you for the help you gave.",
    }

    def writer(request):
        asked = request.body["messages"][-1]["content"]
        return steps[asked.partition("words: ")[2]] if asked.startswith("In at most") else draft

    weak.writer = writer
    doc = api.document("at most 9 words", draft=draft, run={"rounds": 1})
    assert doc.versions[-1]["text"] == "We thank you for the help you gave."


@pytest.mark.parametrize("run", [{}, {"selection": {"quote": "There plan is good."}}], ids=["whole", "selection"])
def test_what_a_weak_writer_says_of_its_revision_stays_out_of_it(api, weak, run):
    weak.texts = ['Gladly.\n<text>\nTheir plan is good.\n</text>\n\n"There" had to go, and it flows better.']
    doc = api.document("clear", draft="There plan is good.", run={"rounds": 1, **run})
    assert doc.versions[1]["text"] == "Their plan is good."
    assert weak.asked("writer")[0].prompt.endswith("between <text> and </text>.")
