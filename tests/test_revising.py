"""Revising, and what happens when the critic is wrong, through whole runs."""

import json

import pytest

from revisions.models import Call
from tests.scripted import PASS, changed, fails, objects_to, prefers, says
from tests.support import words

pytestmark = pytest.mark.once  # The database plays no part in what a run chooses.

LIMIT = "at most 120 words"


def test_a_first_draft_that_meets_the_rubric_is_the_baseline_and_is_not_revised(api, model):
    api.post("/preferences", text="British spelling.")
    model.texts = ["Here is the text:\n\nIt works."]
    doc = api.document("clear to a newcomer", LIMIT, material="It took 3 years.")
    assert (doc.position, doc.run["stop_reason"]) == ((1, None, "none"), "rubric_met")
    assert [(v["text"], v["preferences"]) for v in doc.versions] == [("It works.", ["British spelling."])]
    assert [step["name"] for step in doc.run["steps"]] == ["plan", "draft", "critique", "offer"]
    assert doc.run["usage"] == {"calls": 2, "input_tokens": 200, "output_tokens": 40, "cost": None}
    for given in ("clear to a newcomer", LIMIT, "British spelling.", "It took 3 years.", "[placeholder]"):
        assert given in model.asked("writer")[0].prompt


def test_attempts_at_a_failed_check_run_side_by_side_and_the_checks_pick(api, model):
    model.texts, model.delay = [words(143), words(125), words(118), words(131)], 0.2
    doc = api.document(LIMIT)
    assert [(v["parent"], v["set_aside"]) for v in doc.versions[1:]] == [(1, True), (1, True), (1, False)]
    assert (doc.version(4)["text"], model.most_active, len(model.asked("critic"))) == (words(118), 3, 2)
    assert all("It has 143 words, 23 too many" in request.prompt for request in model.asked("writer")[1:])
    comparison = doc.version(4)["comparison"]
    assert (doc.position, comparison["against"], comparison["recommendation"]) == ((1, 4, "pending"), 1, "accept")


def test_coming_closer_takes_the_lead_and_the_candidate_is_compared_with_the_baseline(api, model):
    model.texts = [words(143), *[words(125)] * 3, *[words(118)] * 3]
    doc = api.document(LIMIT)
    assert [(v["parent"], v["set_aside"]) for v in doc.versions] == [(None, False), (1, False), (2, False)]
    assert (doc.position, doc.version(3)["comparison"]["against"]) == ((1, 3, "pending"), 1)


def test_a_persons_draft_gets_the_chat_turn_whatever_the_critic_thinks(api, model):
    model.texts = ["The end."]
    doc = api.document("clear", draft="Teh end.")
    assert (doc.statuses(1)["clear"], doc.version(2)["text"], doc.position) == ("pass", "The end.", (1, 2, "pending"))


def test_a_later_revision_has_to_beat_the_chat_turn(api, model):
    model.texts, model.judge = ["A good text.", "A fussy text."], prefers("good")
    model.critic = lambda label, text: fails("text", grade=4)
    doc = api.document("clear", draft="A text.")
    assert (doc.position, doc.version(3)["set_aside"], len(doc.versions)) == ((1, 2, "pending"), True, 3)


@pytest.mark.parametrize(("depth", "takes"), [("rewrite", 2), ("edit", 0)])
def test_the_revision_after_the_chat_turn_borrows_from_other_takes_on_the_persons_text(api, model, depth, takes):
    model.texts, model.judge = ["A fine text.", "A good text."], prefers("good")
    model.critic = lambda label, text: fails("text", grade=4)
    doc = api.document("clear", draft="A text.", run={"depth": depth})
    assert [request.part("text") for request in model.asked("take")] == ["A text."] * takes
    assert ("Another take." in model.asked("writer")[1].prompt, doc.position) == (bool(takes), (1, 3, "pending"))


def test_a_blend_that_loses_gets_one_more_try_and_is_told_why(api, model):
    model.texts, model.judge = ["A good text.", "A fussy text.", "A fussier text.", "No."], prefers("good")
    model.critic = lambda label, text: fails("text", grade=4)
    doc = api.document("clear", draft="A text.", run={"rounds": 5})
    last = model.asked("writer")[-1].prompt
    assert (len(doc.versions), len(model.asked("take")), doc.run["stop_reason"]) == (4, 2, "rubric_met")
    assert "A fussy text." in last and "It was worse on “clear”" in last


def test_a_finished_text_is_not_traded_for_one_with_a_blank(api, model):
    model.texts, model.judge = ["Fetch the key.", "Fetch the key from [place]."], prefers("from")
    model.critic = lambda label, text: fails("key", grade=4)
    doc = api.document("clear", draft="Key.")
    assert (doc.position, doc.version(3)["set_aside"]) == ((1, 2, "pending"), True)


@pytest.mark.parametrize(("grade", "revisions"), [(3, 1), (4, 1), (5, 0)])
def test_a_first_draft_is_revised_unless_every_grade_is_five(api, model, grade, revisions):
    model.texts, model.judge = ["It is fine.", "It is vivid."], prefers("vivid")
    model.critic = lambda label, text: PASS if "vivid" in text else {"grade": grade, "reason": "It is flat."}
    doc = api.document("lively")
    result = doc.version(1)["critique"]["results"][0]
    assert (result["status"], result["score"], result["reason"]) == ("pass", grade, "It is flat.")
    assert len(doc.versions) == 1 + revisions


def test_a_note_takes_five_calls_three_deep(api, model):
    doc = api.document("clear", draft="It is cold.", run={"rounds": 0})
    model.texts, model.judge, model.delay = ["It is warm."], prefers("warm"), 0.2
    model.requests.clear()
    doc.revise(note="Warmer")
    roles = [request.role for request in model.requests]
    assert (roles[:2], sorted(roles[2:]), model.most_active) == (["writer", "auditor"], ["critic", "judge", "judge"], 3)


def test_the_judges_reasons_and_summary_name_the_versions(api, model):
    def judge(a_is_new):
        new, old = "AB" if a_is_new else "BA"
        choice = {"reason": f"[{new}] greets the reader, and [{old}] doesn't.", "choice": new}
        said = {f"for_{new.lower()}": f"[{new}] is warmer.", f"for_{old.lower()}": f"[{old}] is shorter."}
        return json.dumps({"choices": {"kind": choice, "does_the_task": choice}, **said})

    model.texts, usual = ["Hello, it is shut."], model._play
    model._play = lambda r: judge("Hello" in r.part("text_a")) if r.role == "judge" else usual(r)
    comparison = api.document("kind", draft="Shut.").version(2)["comparison"]
    assert comparison["results"][0]["reason"] == "v2 greets the reader, and v1 doesn't."
    assert comparison["summary"] == "v2 is warmer. v1 is shorter."


def test_a_model_is_never_asked_about_a_check(api, model):
    model.texts = [words(130), words(110)]
    api.document(LIMIT, "clear")
    assert {tuple(r.labels) for r in model.requests if r.role in ("critic", "judge")} == {("clear", "does_the_task")}


def test_a_chat_turn_that_breaks_a_check_is_kept_as_it_came_and_the_attempts_are_told(api, model):
    model.texts = [words(100), "Caveat " + words(100)]
    doc = api.document(LIMIT, "mention 'caveat'", draft="Caveat " + words(140))
    assert [(v["parent"], v["text"][:6]) for v in doc.versions[1:]] == [(1, words(100)[:6]), (2, "Caveat")]
    assert "“caveat” is missing" in model.asked("writer")[1].prompt
    assert (doc.position, len(model.asked("judge"))) == ((1, 3, "pending"), 2)


def test_gaining_two_terms_does_not_hide_losing_one(api, model):
    model.texts = ["bee and sea"]
    doc = api.document("mention 'ant', 'bee' and 'sea'", draft="only ant", run={"rounds": 1})
    assert doc.position == (1, None, "none")
    assert doc.manager["reason"].startswith("Not met: v1 fails “mention")


def test_mending_a_must_have_takes_the_lead_despite_an_optional_loss(api, model):
    model.texts, model.judge = (
        [words(110)],
        lambda label, a, b: prefers("vivid")(label, a, b) if label == "lively" else "same",
    )
    doc = api.document(LIMIT, "lively", draft=words(140, "vivid"))
    assert (doc.version(2)["set_aside"], doc.version(2)["comparison"]["recommendation"]) == (False, "undecided")


def test_sentences_that_are_joined_are_not_gutted(api, model):
    model.texts = [words(80)]
    doc = api.document(
        "at most 6 sentences", draft=" ".join(words(10, f"Word{c}") for c in "abcdefgh"), run={"rounds": 1}
    )
    assert (doc.position, "Shortens without gutting" in doc.verdicts(2)) == ((1, 2, "pending"), False)


@pytest.mark.parametrize(
    ("revision", "reason"),
    [
        ("It is cheap.", "1 open query, on “"),
        ("It is $9, 40% less.", "1 open query, on “40%”"),
        ("It is $9, [Name].", "[Name] to fill in"),
    ],
)
def test_a_lost_or_invented_fact_is_never_accepted_by_the_run(api, model, revision, reason):
    model.texts = [revision]
    doc = api.document("never say synergy", draft="Synergy: it is $9.", run={"auto_accept": True})
    assert doc.position == (1, 2, "pending")
    assert reason in doc.manager["reason"]


def test_a_run_may_accept_by_itself_on_the_record(api, model):
    model.texts = [words(110)]
    doc = api.document(LIMIT, draft=words(130), run={"auto_accept": True})
    assert (doc.position, doc.run["status"]) == ((2, None, "accepted"), "done")
    assert [d["automatic"] for d in api.get(f"{doc.path}/decisions")["items"]] == [True]


def test_a_run_does_not_accept_by_itself_while_an_optional_check_fails(api, model):
    model.texts = [words(110)]
    doc = api.document(LIMIT, "ideally mention 'x'", draft=words(130), run={"auto_accept": True, "rounds": 1})
    assert (doc.position, doc.version(2)["comparison"]["recommendation"]) == ((1, 2, "pending"), "accept")


def test_a_verified_finding_drives_a_revision(api, model):
    model.texts, model.judge = ["It is blazingly fast.", "It is fast."], prefers("is fast")
    model.critic = lambda label, text: fails("blazingly", replacement="very") if "blaz" in text else PASS
    doc = api.document("no hype")
    (finding,) = doc.version(1)["critique"]["results"][0]["findings"]
    assert (finding["start"], finding["end"], finding["verified"], finding["replacement"]) == (6, 15, True, "very")
    assert "“blazingly”: It is weak. Perhaps: “very”" in model.asked("writer")[1].prompt
    assert doc.version(2)["comparison"]["recommendation"] == "accept"


@pytest.mark.parametrize("verdict", [fails("not in the text"), fails(""), {"verdict": "fail"}])
def test_an_unverified_finding_drives_no_revision(api, model, verdict):
    model.critic = lambda label, text: verdict if label == "clear" else PASS
    model.texts = ["It works."]
    doc = api.document("clear")
    assert (doc.run["stop_reason"], len(model.asked("writer"))) == ("critic_unsure", 1)


@pytest.mark.parametrize(
    "reply",
    [
        says("Looks great!"),
        says('{"must_be_clear": {"verdict": 10}}'),
        says('{"must_be_clear": "pass"' + " " * 9000, "length"),
    ],
)
def test_an_unreadable_critique_is_unknown(api, model, reply):
    model.first = [reply]
    doc = api.document("must be clear", draft="It works.")
    assert (doc.statuses(1)["must be clear"], doc.run["stop_reason"]) == ("unknown", "critic_unsure")
    assert doc.manager["reason"].startswith("Not confirmed")


def test_the_judge_is_blind_and_one_that_follows_the_slot_ends_the_run(api, model):
    model.texts, model.critic, model.judge = (
        ["It is blazingly fast.", "It is fast."],
        objects_to("blazingly"),
        lambda *_: "A",
    )
    doc = api.document("no hype")
    first, second = model.asked("judge")
    assert (first.part("text_a"), first.part("text_b")) == (second.part("text_b"), second.part("text_a"))
    assert not any(hint in first.prompt for hint in ("It is weak", "v1", "v2", "revis"))
    assert (doc.verdicts(2)["no hype"], doc.run["stop_reason"]) == ("unclear", "judge_unsure")
    assert (doc.position, doc.version(2)["comparison"]["recommendation"]) == ((1, 2, "pending"), "undecided")


def test_prompts_of_all_roles_share_their_opening(api, model):
    model.texts = [words(130), words(110)]
    api.document(LIMIT, material="It took 3 years.")
    assert {request.role for request in model.requests} == {"writer", "critic", "auditor", "judge"}
    assert len({request.prompt.partition("</facts>")[0] for request in model.requests}) == 1


def by_scores(scores):
    """A judge for the criteria a, b and c. Each text has a digit for each."""

    def judge(label, a, b):
        x, y = (scores[text]["abc".find(label)] for text in (a, b))
        return "same" if x == y or label == "does_the_task" else "A" if x > y else "B"

    return judge


def test_a_trade_is_offered_as_one_with_both_sides_named(api, model):
    rubric = {"criteria": [{"name": "a"}, {"name": "b", "weight": 3}, {"name": "c"}]}
    model.texts, model.critic = ["old", "new"], objects_to("old")
    model.judge = by_scores({"old": "111", "new": "120"})
    doc = api.document(rubric=rubric)
    comparison = doc.version(2)["comparison"]
    assert (doc.position, comparison["recommendation"]) == ((1, 2, "pending"), "undecided")
    assert comparison["reason"] == "It is a trade: better on “b”. It is worse on “c”."


def test_a_revision_that_is_all_loss_is_not_offered(api, model):
    model.texts, model.critic = ["new"], objects_to("old")
    model.judge = lambda label, a, b: prefers("old")(label, a, b) if label == "clear" else "same"
    assert api.document("clear", draft="old", run={"rounds": 1}).position == (1, None, "none")


def test_the_pending_candidate_stays_unless_a_better_one_supersedes_it(api, model):
    doc = api.document("clear", draft="red", start=False)
    doc.edit("blue", 1)
    model.texts, model.judge = ["cool", "warm"], prefers("warm")
    assert doc.revise().position == (1, 2, "pending")
    assert doc.revise().position == (1, 4, "pending")
    assert (doc.version(4)["parent"], api.get(f"{doc.path}/decisions")["count"]) == (2, 0)


def test_a_repeated_text_makes_no_version_and_the_next_round_is_told_the_findings(api, model):
    model.texts = ["Hello there. Pure synergy here.", "Hello there. Pure teamwork here."]
    model.critic, model.judge = objects_to("synergy"), prefers("teamwork")
    doc = api.document("no jargon", draft="Hello there.  Pure synergy here.")
    assert ["It is weak." in request.prompt for request in model.asked("writer")] == [False, True]
    assert [v["text"] for v in doc.versions[1:]] == ["Hello there. Pure teamwork here."]


def test_a_cut_off_revision_never_becomes_a_version(api, model):
    model.texts = [says(words(100) * 30, "length"), says("<think>Hm</think>"), words(110)]
    model.writer = lambda request: model.texts.pop(0) if model.texts else ""
    doc = api.document(LIMIT, draft=words(130), run={"rounds": 2})
    assert (len(doc.versions), doc.run["stop_reason"]) == (1, "round_limit")


def test_a_rejected_version_is_not_built_on_and_its_reason_is_heard(api, model):
    model.texts = [words(110, "stiff"), words(110, "warm"), words(100, "stiff")]
    doc = api.document(LIMIT, draft=words(130))
    doc.decide("reject", 2, reason="Too stiff")
    doc.revise(rounds=1)
    assert (doc.version(3)["parent"], "Too stiff" in model.asked("writer")[1].prompt) == (1, True)
    assert doc.revise(from_version=2, rounds=1).version(4)["parent"] == 2


def test_a_note_is_a_criterion_until_a_version_revised_for_it_is_accepted(api, model):
    model.texts, model.judge = ["warm"], prefers("warm")
    doc = api.document("clear", draft="cold", run={"note": "Warmer, please"})
    assert doc.verdicts(2)["Note: Warmer, please"] == "better"
    doc.decide("accept", 2)
    assert "Note: Warmer, please" not in doc.revise().statuses(2)


def test_a_withdrawn_note_no_longer_counts(api, model):
    model.texts = ["warm"]
    doc = api.document("clear", draft="cold", run={"note": "Warmer"})
    withdraw_the_note(doc)
    assert doc.revise(from_version=1).run["stop_reason"] == "rubric_met"


def withdraw_the_note(doc, expect=None):
    return doc.api.send(
        "delete", f"{doc.path}/notes/{doc.api.get(f'{doc.path}/notes')['items'][0]['id']}", None, expect
    )


def test_advice_that_rested_on_a_note_goes_with_it(api, model):
    model.texts = ["warm"]
    model.judge = lambda label, a, b: prefers("warm")(label, a, b) if label.startswith("note") else "same"
    doc = api.document("clear", draft="cold", run={"note": "Warmer"})
    assert doc.version(2)["comparison"]["recommendation"] == "accept"
    withdraw_the_note(doc)
    assert "Note: Warmer" not in {**doc.verdicts(2), **doc.statuses(2), **doc.statuses(1)}
    assert doc.manager["reason"] == "Nothing was found to be better."


def test_a_note_cannot_be_withdrawn_from_under_a_run(api, model):
    doc = api.document("clear", draft="cold", start=False)
    api.post(f"{doc.path}/runs", note="Warmer")
    assert withdraw_the_note(doc, 409)["code"] == "run_under_way"


def test_a_note_that_the_first_draft_was_written_for_is_not_waiting(api, model):
    model.texts = ["warm"]
    doc = api.document("clear", run={"note": "Warm, please"})
    assert (doc.run["stop_reason"], doc.manager["next_action"]) == ("rubric_met", "none")
    assert doc.revise(note="Shorter", rounds=0).manager["next_action"] == "revise"


def test_a_note_that_was_met_is_not_held_against_the_baseline(api, model):
    model.texts, model.judge = ["warm"], prefers("warm")
    model.critic = lambda label, text: fails(text) if label.startswith("note") else PASS
    doc = api.document("clear", draft="cold", run={"note": "Warmer", "rounds": 1})
    doc.decide("accept", 2)
    assert (doc.statuses(2)["Note: Warmer"], doc.manager["next_action"]) == ("fail", "none")


def test_an_earlier_critique_is_not_reused_behind_a_later_one(api, model):
    model.critic = objects_to("Yes!", only="follows_the_preferences")
    doc = api.document("clear", draft="Yes!")
    preference = api.post("/preferences", text="No exclamation marks.")
    assert doc.revise(rounds=0).manager["next_action"] == "revise"
    api.send("delete", f"/preferences/{preference['id']}")
    assert doc.revise().manager["next_action"] == "none"


def test_only_enabled_preferences_are_given_and_judged(api, model):
    api.post("/preferences", text="No exclamation marks.")
    api.post("/preferences", text="Rhyme.", enabled=False)
    model.texts, model.critic = ["Yes."], objects_to("Yes!", only="follows_the_preferences")
    doc = api.document("clear", draft="Yes!")
    assert (doc.statuses(1)["Follows the preferences"], doc.version(2)["preferences"]) == (
        "fail",
        ["No exclamation marks."],
    )
    assert all("No exclamation" in r.prompt and "Rhyme" not in r.prompt for r in model.requests)


def test_a_critique_is_not_paid_for_twice_unless_the_brief_changed(api, model):
    doc = api.document("clear", draft="It works.").revise()
    assert len(model.asked("critic")) == 1
    api.post("/preferences", text="Be brief.")
    doc.revise()
    assert len(model.asked("critic")) == 2


def test_many_criteria_are_judged_side_by_side(api, model):
    model.delay = 0.3
    doc = api.document(*(f"point {n}" for n in range(20)), draft="It works.")
    assert set(doc.statuses(1).values()) == {"pass"}
    assert (len(doc.statuses(1)), model.most_active) == (21, len(model.asked("critic")))


def test_a_revision_that_the_budget_kept_from_the_judge_is_not_accepted(api, model):
    model.texts = [words(110)]
    doc = api.document(LIMIT, draft=words(130), run={"auto_accept": True, "max_calls": 3})
    assert (doc.position, doc.version(2)["comparison"]["recommendation"]) == ((1, 2, "pending"), "undecided")


def test_a_length_limit_is_no_source_for_a_figure(api, model):
    model.texts = ["We saw 250 patients."]
    draft, task = "Synergy: we saw 320 patients.", "Shorten it to 250 words."
    doc = api.document("never say synergy", "250 words at most", task=task, draft=draft, run={"rounds": 1})
    assert [(query["old"], query["new"]) for query in doc.version(2)["comparison"]["queries"]] == [("320", "250")]


def test_a_set_aside_revision_of_an_old_version_is_not_offered_if_it_hurts_the_baseline(api, model):
    doc = api.document("never say synergy", draft="Pure synergy.", start=False)
    doc.edit("Pure teamwork.", 1)
    doc.decide("accept", 2)
    model.texts = ["Sheer synergy."]
    assert doc.revise(from_version=1, rounds=1).position == (2, None, "accepted")


def test_no_model_is_asked_about_a_revision_that_no_verdict_could_save(api, model):
    rubric = {"criteria": [{"name": "Clear"}, {"name": "Short", "check": {"kind": "words", "max": 5}}]}
    model.critic, model.texts = objects_to("blazingly"), [words(9)]
    doc = api.document(rubric=rubric, draft="It is blazingly fast.", run={"rounds": 1})
    assert ({request.role for request in model.requests[1:]}, doc.position) == ({"writer"}, (1, None, "none"))


def test_a_rejected_text_is_not_offered_again(api, model):
    model.writer = lambda request: words(110)
    doc = api.document(LIMIT, draft=words(130))
    doc.decide("reject", 2)
    assert (doc.revise(rounds=1).position, len(doc.versions)) == ((1, None, "rejected"), 2)


def test_a_harmless_attempt_is_offered_before_a_higher_scoring_one_that_hurts_a_must_have(api, model):
    rubric = {"criteria": [{"name": "a", "weight": 5}, {"name": "b", "must": True}, {"name": "c"}]}
    scores = {"old": "111", "harmful": "202", "harmless": "210"}
    model.texts, model.critic = ["harmless", "harmful"], objects_to("old", only="a")
    model.judge = by_scores(scores)
    assert api.document(rubric=rubric, draft="old", run={"rounds": 2}).position == (1, 2, "pending")


def test_a_checkers_edit_needs_no_judge(api, model):
    doc = api.document('say "use", not "utilise"', draft="We utilise it.")
    assert (doc.version(2)["model"], doc.position, model.asked("judge")) == ("checker", (1, 2, "pending"), [])


@pytest.mark.parametrize(
    ("draft", "revision", "doubt"),
    [
        ("I would not hesitate to hire her, blazingly.", "I would hesitate to hire her, fast.", "1 open query, on “"),
        ("Get a refund, blazingly.", "Get a refund at www.example.org, fast.", "1 open query, on “www.example.org”"),
        ("We reply, blazingly.", "We reply by TBD, fast.", "TBD to fill in"),
    ],
)
def test_a_turned_claim_a_made_up_link_or_a_gap_is_not_accepted_by_the_run(api, model, draft, revision, doubt):
    model.texts, model.critic, model.judge = [revision], objects_to("blazingly"), prefers("fast")
    doc = api.document("clear", draft=draft, run={"auto_accept": True})
    assert (doc.position, doubt in doc.manager["reason"]) == ((1, 2, "pending"), True)


def test_a_revision_of_the_runs_own_draft_is_audited_against_the_facts(api, model):
    model.texts = ["Sale items are not refundable, blazingly.", "Sale items are refundable, fast."]
    model.critic, model.judge = objects_to("blazingly"), prefers("fast")
    model.auditor = lambda old, new: [changed("", "are refundable", "doubtful")]
    doc = api.document("clear", material="Sale items are not refundable.", run={"auto_accept": True})
    assert (doc.position, doc.blockers(2)) == ((1, 2, "pending"), ["query_open"])
    assert model.asked("auditor")[0].part("facts") == "Sale items are not refundable."


def test_a_model_that_has_been_slow_is_asked_for_less(api, model):
    model.critic = lambda label, text: fails("text", grade=4)
    doc = api.document("clear", draft="A text.", run={"rounds": 0})
    Call.objects.update(output_tokens=500, seconds=100)
    model.texts = ["A good text.", "A better text."]
    doc.revise()
    assert (model.asked("take"), model.asked("critic")[-1].fields["findings"]["maxItems"]) == ([], 3)


@pytest.mark.parametrize(("quote", "grade"), [("It is fine. So is this.", 4), ("So is this.", 5)])
def test_a_remark_on_the_whole_text_or_on_a_faultless_one_is_no_wording_to_apply(api, model, quote, grade):
    model.critic = lambda label, text: fails(quote, grade=grade, replacement="None, as it is correct.")
    results = api.document("clear", draft="It is fine. So is this.", run={"rounds": 0}).version(1)["critique"][
        "results"
    ]
    assert {finding["replacement"] for result in results for finding in result["findings"]} == {None}
