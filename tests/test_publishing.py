"""The gate, releases, deliveries and the budget."""

import json
import re

import pytest
from standardwebhooks import Webhook

from revisions.engine.flows import publish as flow
from revisions.models import Activity, Claim, Connection, Receipt, Run
from tests.conftest import work
from tests.scripted import error
from tests.test_docs import ROOT

CALM = {"worst_case": "A typo.", "undoable": "yes", "ambiguous": "nothing", "verdict": "send", "confidence": 90}


@pytest.fixture
def to(api, model, site, monkeypatch):
    monkeypatch.setattr(flow, "WAITS", (0, 0.01, 0.01))
    model.helper, site.pages["/hook"] = lambda request: CALM, (204, {}, "")
    return api.post("/destinations", name="Site", url=f"{site.url}/hook")


def accepted(api, *criteria, **fields):
    doc = api.document(*criteria, start=False, **fields)
    doc.decide("accept", 1)
    return doc


@pytest.fixture
def doc(api):
    return accepted(api, "at most 9 words", draft="The ferry sails “today”.")


def after(api, publication):
    work()
    return api.get(f"/publications/{publication['id']}")


def publish(doc, to, version=1):
    return after(doc.api, doc.api.post(f"{doc.path}/publications", version=version, destination=to["id"]))


def release(api, publication):
    return after(api, api.post(f"/publications/{publication['id']}/release", reason="I have read it."))


def test_a_first_version_goes_signed_with_one_id_through_retries_and_a_repeat_is_held(api, pages, site, doc, to):
    answers = [503, 200, 200]
    site.pages["/hook"] = lambda request: (answers.pop(0), {}, "")
    sent = publish(doc, to)
    assert (sent["status"], [delivery["status"] for delivery in sent["deliveries"]]) == ("sent", [503, 200])
    assert {(r.headers["webhook-id"], r.body) for r in site.requests} == {(sent["id"], site.requests[0].body)}
    payload = Webhook(to["secret"]).verify(site.requests[1].body, dict(site.requests[1].headers))
    assert payload["data"]["text"] == "The ferry sails “today”."
    shown = json.loads(re.search(r"```json\n(.*)", (ROOT / "docs/sources.md").read_text("utf-8"))[1])
    assert (payload["type"], [*payload, *payload["data"]]) == (shown["type"], [*shown, *shown["data"]])
    again = publish(doc, to)
    assert (again["status"], again["concerns"], len(site.requests)) == (
        "held",
        ["v1 has been sent to this destination already."],
        2,
    )
    assert release(api, again)["releases"][0]["reason"] == "I have read it."
    assert to["secret"] not in str(api.get("/destinations")) + pages.get("/destinations/").text
    assert "Released by owner" in pages.get(f"{doc.url}publications/").text


@pytest.mark.parametrize(
    ("text", "concern"),
    [
        ("One two three four five six seven eight nine ten.", "doesn't meet"),
        ("Dear [name].", "[name]"),
        ("It has 9 cabins.", "contradict"),
    ],
)
def test_what_code_finds_holds_it(api, site, to, text, concern):
    doc = accepted(api, "at most 9 words", draft=text)
    Claim.objects.create(document_id=doc.id, version=1, sentence="It has 9 cabins.", status="contradicted")
    held = publish(doc, to)
    assert (held["status"], [concern in one for one in held["concerns"]], site.connections) == ("held", [True], 0)


@pytest.mark.parametrize(
    ("said", "concern"),
    [
        ({**CALM, "verdict": "hold"}, "At worst: A typo."),
        ({**CALM, "confidence": 69}, "69% sure"),
        ({**CALM, "confidence": "high"}, "0% sure"),
        ({"verdict": "send", "confidence": 99}, "couldn't be read"),
        (error(401, "No"), "didn't finish"),
        (None, "No model"),
    ],
    ids=range(6),
)
def test_a_model_that_is_worried_unsure_unreadable_or_absent_holds_it(model, site, doc, to, said, concern):
    model.helper, model.first = lambda request: said, [] if isinstance(said, dict) else [said]
    if said is None:
        Connection.objects.all().delete()
    held = publish(doc, to)
    assert (held["status"], [concern in one for one in held["concerns"]], site.connections) == ("held", [True], 0)


def test_a_release_holds_only_for_its_version_its_destination_and_the_concerns_that_it_saw(api, model, site, doc, to):
    model.helper = lambda request: {**CALM, "verdict": "hold"}
    held = publish(doc, to)
    api.post(f"/publications/{held['id']}/release", 422, reason=" ")
    api.post(f"/publications/{held['id']}/retry", 409)
    doc.edit("It sails tomorrow.", 1)
    doc.decide("accept", 2)
    stale = release(api, held)
    assert (stale["status"], stale["concerns"][-1], site.connections) == ("held", "v1 is not the baseline; v2 is.", 0)
    assert release(api, held)["status"] == "sent"
    api.post(f"/publications/{held['id']}/release", 409, reason="Again.")
    other = api.post("/destinations", name="Other", url=f"{site.url}/hook")
    assert (publish(doc, to, 2)["status"], publish(doc, other, 1)["status"], len(site.requests)) == ("held", "held", 1)


def test_two_at_once_send_one_and_a_failure_is_retried_under_its_id(api, site, doc, to):
    site.pages["/hook"] = 302, {"location": "/elsewhere"}, ""
    failed = publish(doc, to)
    assert (failed["status"], [request.path for request in site.requests]) == ("failed", ["/hook"])
    api.post(f"/runs/{Run.objects.get().pk}/resume", 409)
    site.pages["/hook"] = 200, {}, ""
    api.post(f"/publications/{failed['id']}/retry")
    assert (publish(doc, to)["status"], after(api, failed)["status"]) == ("held", "sent")
    assert [request.headers["webhook-id"] for request in site.requests] == [failed["id"]] * 2


def test_only_an_owner_adds_a_destination_and_a_private_one_gets_nothing(api, colleague, settings, site, doc, to):
    colleague.post("/destinations", 403, name="Mine", url=site.url)
    settings.PRIVATE_HOSTS = []
    failed = publish(doc, to)
    assert (failed["status"], "private" in failed["deliveries"][0]["error"], site.connections) == ("failed", True, 0)


def test_the_budget_is_checked_before_each_call_and_outlasts_a_deletion(api, colleague, pages, model):
    model.writer = lambda request: "Fine."
    colleague.send("put", "/budget", {"tokens": 5}, 403)
    api.send("put", "/budget", {"tokens": 100})
    first = api.document("clear")
    assert (first.run["stop_reason"], len(model.requests)) == ("monthly_budget", 1)
    assert "By role" in pages.get("/usage/").text and "<rect" in pages.get(f"/runs/{first.run['id']}/").text
    api.send("patch", first.path, {"place": "bin"})
    api.send("delete", first.path)
    second = api.document("clear")
    assert (second.run["status"], "budget" in second.run["error"], api.get("/usage")["tokens"]) == ("failed", True, 120)
    api.send("put", "/budget", {})
    api.post(f"/runs/{second.run['id']}/resume")
    assert second.work().run["stop_reason"] == "rubric_met"
    assert [(row["name"], row["calls"]) for row in api.get("/usage")["by"]["model"]] == [("scripted", 2)]


@pytest.mark.parametrize(
    "gap", ["{{name}}", "TBD", "TODO", "<your name>", "XX", "Lorem ipsum", "[$ amount]", "{name}", "____"]
)
def test_a_gap_that_a_person_left_holds_it(api, to, gap):
    doc = accepted(api, "at most 9 words", draft=f"It costs {gap} <b>now</b>.")
    assert publish(doc, to)["concerns"] == [f"It still has {gap} to fill in."]


def test_a_judged_must_have_needs_a_pass_under_the_current_task(api, to):
    doc = api.document(rubric={"criteria": [{"name": "Warm", "must": True}]}, draft="Hello.", run={"rounds": 0})
    api.send("patch", doc.path, {"task": "Write a note!"})
    assert publish(doc, to)["concerns"] == ["Nothing confirms that it meets “Warm” and “Does the task”."]
    (concern,) = publish(doc.revise(rounds=0), to)["concerns"]
    assert "hasn't been tested" in concern
    assert publish(doc.revise(rounds=0, auto_accept=True), to)["status"] == "sent"


def test_a_gap_in_the_title_holds_it(api, to):
    doc = accepted(api, "at most 9 words", draft="Hello.", title="Offer for [first name]")
    assert publish(doc, to)["concerns"] == ["Its title still has [first name] to fill in."]


def test_a_search_that_finds_nothing_does_not_undo_a_contradiction(doc, to):
    for status in ("contradicted", "not_found"):
        Claim.objects.create(document_id=doc.id, version=1, sentence="The ferry sails “today”.", status=status)
    assert publish(doc, to)["status"] == "held"


@pytest.mark.parametrize(("status", "then"), [(504, "held"), (500, "sent")])
def test_a_delivery_that_may_have_arrived_is_not_repeated_under_another_id(site, doc, to, status, then):
    site.pages["/hook"] = status, {}, ""
    assert publish(doc, to)["status"] == "failed"
    site.pages["/hook"] = 200, {}, ""
    assert publish(doc, to)["status"] == then


def test_a_release_is_refused_if_a_concern_has_come_up_since_the_person_looked(api, model, doc, to):
    model.helper = lambda request: {**CALM, "verdict": "hold", "confidence": 5}
    path = f"/publications/{publish(doc, to)['id']}/release"
    api.post(path, 409, reason="Fine.", expected_concerns=1)
    api.post(path, reason="Fine.", expected_concerns=2)


def test_a_secret_is_given_again_for_the_same_key_but_is_not_stored_in_the_clear(api):
    body, headers = {"name": "Site", "url": "https://hooks.invalid/"}, {**api.headers, "Idempotency-Key": "k"}
    first, again = (api.client.post("/api/v1/destinations", body, "application/json", headers=headers) for _ in "12")
    assert first.json() == again.json()
    assert first.json()["secret"] not in Receipt.objects.get().answer


def test_the_inbox_and_the_activity_say_what_became_of_a_publication(api, pages, model, site, doc, to):
    def told():
        box = "waiting" if api.get("/documents?box=waiting")["count"] else "done"
        ((_, shown, _),) = pages.get(f"/?box={box}").context["sections"][0]["rows"]
        assert shown.in_words in pages.get(doc.url).text
        return box, shown.in_words, "{0.who} {0.deed}".format(Activity.objects.first())

    model.helper = lambda request: {**CALM, "verdict": "hold"}
    path = f"/publications/{publish(doc, to)['id']}"
    assert told() == ("waiting", "v1 held back from Site", "The workbench held v1 back from “Site”")
    api.post(f"{path}/withdraw")
    api.post(f"{path}/release", 409, reason="After all.")
    assert (*told(), site.connections) == ("done", "v1 withdrawn from Site", "owner chose not to send v1 to “Site”", 0)

    working, site.pages = site.pages, dict.fromkeys(site.pages, (400, {}, ""))
    failed = "waiting", "v1 not delivered to Site", "The workbench couldn't deliver v1 to “Site”"
    for deed, then in (
        ("withdraw", ("done", "v1 withdrawn from Site", "owner gave up sending v1 to “Site”")),
        ("retry", ("done", "v1 sent to Site", "The workbench sent v1 to “Site”")),
    ):
        path = f"/publications/{publish(doc, to)['id']}"
        api.post(f"{path}/release", reason="I have read it.")
        doc.work()
        assert told() == failed
        site.pages = working if deed == "retry" else site.pages
        api.post(f"{path}/{deed}")
        doc.work()
        assert told() == then

    model.first = [error(401, "Wrong key")]
    publish(doc, to)
    assert told() == ("waiting", "v1 held back from Site", "The workbench held v1 back from “Site”")


def test_a_check_that_the_rubric_has_gained_since_holds_it(api, to):
    rubric = api.post("/rubrics", criteria=[{"name": "Clear"}])["id"]
    doc = accepted(api, rubric_id=rubric, draft="Do reach out.")
    preference = api.post("/preferences", text='Never say "reach out".')["id"]
    api.post(f"/preferences/{preference}/promote", rubric_id=rubric)
    assert ["The rubric has changed" in concern for concern in publish(doc, to)["concerns"]] == [True]
