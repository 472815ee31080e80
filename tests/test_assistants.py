"""The tools, through the SDK's own client."""

import asyncio

import pytest
from mcp import Client

from revisions.assistants import tools
from revisions.assistants.caller import Caller, find_caller
from revisions.assistants.server import server
from revisions.models import Document, Membership
from revisions.queries.blockers import Cases
from tests.scripted import prefers

pytestmark = pytest.mark.once

DRAFT, SENT = "We may pay the 40 euros.", "We will pay the 40 euros."


def calling(username, has_workers=False):
    def call(tool, **arguments):
        async def ask():
            find_caller.set(lambda: Caller(Membership.objects.get(user__username=username), has_workers))
            async with Client(server()) as client:
                return await client.call_tool(tool, arguments)

        done = asyncio.run(ask())
        return done.content[0].text if done.is_error else done.structured_content.get("result", done.structured_content)

    return call


@pytest.fixture
def call(api):
    return calling("owner")


@pytest.fixture
def doc(api):
    return api.document("clear", draft=DRAFT, start=False)


def test_it_reads_the_house_style_and_checks_a_text_with_no_model(api, call):
    hype = {"name": "No hype", "check": {"kind": "avoids", "terms": ["seamless"]}}
    api.post("/rubrics", name="House", criteria=[hype, {"name": "Warm"}])
    api.post("/preferences", text="No emoji.")
    api.post("/preferences", text="Rhyme.", enabled=False)
    assert ([rubric["name"] for rubric in call("list_rubrics")], call("list_preferences")) == (["House"], ["No emoji."])
    found = call("check", text="It is seamless.", rubric="house")
    assert (found["passed"], found["marks"][0]["faults"][0]["quote"]) == (False, "seamless")
    assert [one["name"] for one in found["unchecked"]] == ["Warm"]
    assert call("check", text="Fine.", criteria=["under 5 words"])["passed"]
    assert "This workspace has “House”" in call("check", text="Fine.", rubric="Home")
    assert not call("check", text="It is 400 euros.", criteria=["under 5 words"], original="It is 40 euros.")["passed"]
    assert "judgement" in call("check", text="Fine.", criteria=["warm"])


def test_a_proposal_is_a_models_unread_candidate_with_its_senders_name(call, doc, pages):
    (listed,) = call("list_documents", search="euros")
    read = call("read_document", document=listed["document"])
    sent = call("propose", document=doc.id, parent=read["version"], text=SENT, sender="<b>Helper", reason="Firmer.")
    assert (read["text"], sent["text"], doc.position) == (DRAFT, SENT, (1, 2, "pending"))
    assert (doc.version(2)["sender"], bool(sent["blockers"])) == ("<b>Helper", True)
    page = pages.get(doc.url).text
    assert "by &lt;b&gt;Helper: Firmer." in page and "&lt;b&gt;Helper proposed it." in page


def test_a_proposal_displaces_no_edit_and_stops_no_run(model, call, doc):
    doc.edit("We shall pay the 40 euros.", 1)
    assert "The latest text is v2" in call("propose", document=doc.id, parent=1, text=SENT)
    doc.api.post(f"{doc.path}/runs")
    assert "run" in call("propose", document=doc.id, parent=2, text=SENT)
    assert (len(doc.versions), doc.run["status"]) == (2, "queued")


def test_a_proposal_is_judged_and_its_changed_figure_is_not_taken_for_the_persons(proved, call, doc):
    proved.judge = prefers("will")
    sent = call("propose", document=doc.id, parent=1, text=SENT.replace("40", "400"))
    assert (sent["working"], bool(sent["queries"]), bool(sent["blockers"])) == (
        False,
        True,
        True,
    )
    assert (doc.position[0], doc.version(2)["summary"]) == (1, "proposed by An assistant")


def test_revising_and_comparing_accept_nothing(proved, call):
    proved.texts, proved.judge = [SENT], prefers("will")
    for made in (call("revise", text=DRAFT, task="Be firm."), call("compare", old=DRAFT, new=SENT)):
        assert (made["working"], made["baseline"], made["candidate"], made["text"]) == (False, 1, 2, SENT)
        assert made["comparison"]
        first = (document := Document.objects.get(pk=made["document"])).versions.get(number=1)
        assert (first.sender, first.value.read, Cases(document).was_read(1)) == ("An assistant", False, False)
        assert not document.versions.get(number=2).by_person


def test_a_long_run_is_left_working_and_a_later_session_takes_it_up(model, call, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(tools, "WAIT_SECONDS", 0)
        made = calling("owner", has_workers=True)("revise", text=DRAFT, task="Be firm.")
    assert (made["working"], call("read_document", document=made["document"])["working"]) == (True, False)


def test_a_proposal_has_to_keep_what_is_locked(call, doc):
    doc.api.post(f"{doc.path}/locks", version=1, selection={"quote": "may pay"})
    assert call("read_document", document=doc.id)["locked"] == ["may pay"]
    assert "locked “may pay”" in call("propose", document=doc.id, parent=1, text=SENT)
    assert call("propose", document=doc.id, parent=1, text=f"Sorry. {DRAFT}")["candidate"] == 2


def test_a_run_that_cannot_start_leaves_no_document(call):
    assert ("No model" in call("revise", text=DRAFT, task="Be firm."), call("list_documents")) == (True, [])


def test_a_viewer_only_reads_and_an_outsider_sees_nothing(model, viewer, outsider, doc):
    changes = {
        "propose": {"document": doc.id, "parent": 1, "text": SENT},
        "revise": {"text": DRAFT, "task": "Be firm."},
        "compare": {"old": DRAFT, "new": SENT},
    }
    assert changes.keys() == {tool.__name__ for tool in tools.ADDING}
    assert all("A viewer can read" in calling("viewer")(tool, **given) for tool, given in changes.items())
    assert calling("viewer")("read_document", document=doc.id)["text"] == DRAFT
    other = calling("outsider")
    refusals = other("read_document", document=doc.id), other("propose", **changes["propose"])
    assert (other("list_documents"), [type(one) for one in refusals], len(doc.versions)) == ([], [str, str], 1)


def test_rejecting_a_proposal_brings_back_the_candidate_that_it_displaced(call, doc, pages):
    doc.edit("We might pay the 40 euros.", 1)
    Document.objects.update(next_run={"rounds": 2})
    doc.api.post(f"{doc.path}/comments", version=2, text="Is it 40?", selection={"quote": "euros"})
    sent = call("propose", document=doc.id, parent=2, text=SENT, sender="Helper")
    assert sent["comments"] == [{"quote": "euros", "posts": ["owner: Is it 40?"]}]
    assert "goes back to v2" in (page := pages.get(doc.work().url)).text and page.context["desk"].against.number == 1
    doc.decide("reject", 3, reason="Too firm.")
    assert "note_unanswered" not in doc.blockers(2)
    assert (doc.position, Document.objects.get().next_run) == ((1, 2, "pending"), {"rounds": 2})
    record = doc.api.get(f"{doc.path}/record")
    assert (record["format"], record["versions"][2]["sender"], doc.version(3)["sender"]) == (2, "Helper", "Helper")
