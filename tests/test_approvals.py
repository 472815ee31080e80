"""Review requests, approvals and mentions, and whom a document waits for."""

import pytest
from django.test import Client

from revisions.engine.base.refusals import NotFound
from revisions.models import Membership, User
from revisions.queries.inbox import boxes_of
from revisions.services.accounts import change_account, command_line_workspace
from tests.conftest import Api
from tests.scripted import prefers
from tests.test_publishing import CALM

TURNS = "waiting", "others", "running", "done"


@pytest.fixture
def reviewer(client, owner):
    user = User.objects.create_user("re.viewer")
    Membership.objects.create(user=user, workspace=owner.memberships.get().workspace, role="reviewer")
    return Api(client, "re.viewer")


@pytest.fixture
def doc(api):
    made = api.document("clear", draft="We may pay.\n\nIt is late.", start=False)
    made.edit("We will pay.\n\nIt is late.", 1)
    return made


def require(api, required, before="accepting"):
    api.send("put", "/approvals", {"required": required, "before": before})


def review(who, doc, version, verdict="approved", comment="", expect=None):
    return who.post(f"{doc.path}/reviews", expect, version=version, verdict=verdict, comment=comment)


def box_of(who):
    (box,) = (box for box in TURNS if who.get(f"/documents?box={box}")["count"])
    assert [name for name in boxes_of(Membership.objects.get(user__username=who.username)) if name in TURNS] == [box]
    return box


def pages_of(username):
    (client := Client()).force_login(User.objects.get(username=username))
    return client


def test_approvals_come_from_others_once_each_and_belong_to_one_version(api, colleague, reviewer, doc):
    require(api, 2)
    before = doc.manager, doc.blockers(2)
    review(api, doc, 2, expect=403)
    for who in (reviewer, reviewer):
        review(who, doc, 2)
    assert doc.decide("accept", 2, expect=409)["code"] == "needs_approval"
    assert (doc.manager, doc.blockers(2)) == before
    review(colleague, doc, 2)
    doc.edit("We will pay soon.", 2)
    assert doc.decide("accept", 3, expect=409)["code"] == "needs_approval"
    review(colleague, doc, 2, "changes_requested", "On second thoughts.")
    assert api.get(f"{doc.path}/versions/2/approvals")["given"] == 1
    review(colleague, doc, 2)
    doc.decide("accept", 2)
    assert doc.decide("rollback", 1, expect=409)["code"] == "needs_approval"


def test_whoever_asked_a_model_is_its_texts_author_and_no_run_accepts_it_unapproved(api, colleague, proved, doc):
    require(api, 1)
    proved.texts, proved.judge = ["We will gladly pay.\n\nIt is late."], prefers("gladly")
    colleague.post(f"{doc.path}/runs", note="Warmer", auto_accept=True, rounds=1)
    assert (doc.work().position, doc.run["status"], doc.blockers(3)) == ((1, 3, "pending"), "done", [])
    review(colleague, doc, 3, expect=403)
    review(api, doc, 3)
    doc.decide("accept", 3)


def test_nothing_is_published_or_released_without_its_approvals(api, reviewer, model, site, doc):
    site.pages["/"], model.helper = (200, {}, ""), lambda request: CALM
    to = api.post("/destinations", name="Site", url=site.url)
    require(api, 1, "publishing")
    doc.decide("accept", 2)
    given = {"version": 2, "destination": to["id"]}
    assert api.post(f"{doc.path}/publications", 409, **given)["code"] == "needs_approval"
    review(reviewer, doc, 2)
    path = f"/publications/{api.post(f'{doc.path}/publications', **given)['id']}"
    review(reviewer, doc, 2, "changes_requested", "Wait.")
    assert (doc.work().api.get(path)["status"], site.connections) == ("held", 0)
    assert api.post(f"{path}/release", 409, reason="I say so.")["code"] == "needs_approval"
    review(reviewer, doc, 2)
    api.post(f"{path}/release", reason="Approved again.")
    assert doc.work().api.get(path)["status"] == "sent"


def test_an_imported_approval_is_shown_and_counts_for_nothing(api, reviewer, doc):
    require(api, 1)
    review(reviewer, doc, 2)
    record = api.client.get(f"/api/v1{doc.path}/record", headers=api.headers).content
    copy = api.get(f"/documents/{api.upload('/records', 'r.json', record)['id']}/versions/2/approvals")
    assert ([one["author"] for one in copy["reviews"]], copy["given"]) == (["re.viewer"], 0)


def test_a_document_waits_for_the_person_whose_turn_it_is(api, colleague, reviewer, doc):
    def boxes():
        return [box_of(who) for who in (api, colleague, reviewer)]

    assert boxes() == ["waiting", "others", "others"]
    (asked,) = api.post(f"{doc.path}/review-requests", version=2, reviewers=["Re.Viewer"], due="2999-01-31")["items"]
    assert (asked["reviewer"], boxes()) == ("re.viewer", ["others", "others", "waiting"])
    assert "owner asks you to review, by 31 Jan" in pages_of("re.viewer").get("/").text
    review(reviewer, doc, 2, "changes_requested", "Ask @Colleague. Not a@owner.org, or @nobody.")
    assert boxes() == ["waiting", "waiting", "others"]
    pages_of("colleague").get(doc.url)
    assert boxes() == ["waiting", "others", "others"]
    review(reviewer, doc, 2)
    doc.decide("accept", 2)
    assert boxes() == ["done"] * 3
    colleague.post(f"{doc.path}/comments", version=2, text="Thanks, @re.viewer.")
    assert boxes() == ["done", "done", "waiting"]


def test_what_someone_who_has_left_began_or_was_asked_does_not_wait_for_them(api, pages, colleague):
    doc = colleague.document("clear", draft="Fine.", start=False)
    api.post(f"{doc.path}/versions", text="Good.", parent=1)
    api.post(f"{doc.path}/review-requests", version=2, reviewers=["colleague"])
    pages.post(f"/people/{Membership.objects.get(user__username='colleague').pk}/remove/")
    assert (box_of(api), api.get(f"{doc.path}/review-requests")["items"][0]["status"]) == ("waiting", "withdrawn")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"reviewers": []}, "Name someone"),
        ({"reviewers": ["outsider"]}, "Nobody called"),
        ({"reviewers": ["viewer"]}, "Nobody called"),
        ({"reviewers": ["owner"]}, "is the author"),
        ({"due": "2001-01-01"}, "has passed"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(api, reviewer, viewer, outsider, doc, given, message):
    body = {"version": 2, "reviewers": ["re.viewer"], **given}
    assert message in api.post(f"{doc.path}/review-requests", 422, **body)["detail"]


def test_a_reviewer_is_shown_what_has_changed_since_they_last_looked(api, reviewer, doc):
    api.post(f"{doc.path}/review-requests", version=2, reviewers=["re.viewer"], message="Is <b>will</b> safe?")
    theirs = pages_of("re.viewer")
    assert "Is &lt;b&gt;will&lt;/b&gt; safe?" in theirs.get(doc.url).text
    doc.edit("We will pay.\n\nIt is overdue.", 2)
    for _ in "12":
        assert "1 change since v2, which you last looked at" in theirs.get(doc.url).text
    assert "2 changes since v1" in pages_of("owner").get(doc.url).text


def test_a_reviewer_comments_and_resolves_but_starts_no_revision(reviewer, model, doc):
    comment = reviewer.post(f"{doc.path}/comments", version=2, text="Why?")
    acting = {"comment": comment["id"], "action": "revise"}
    assert pages_of("re.viewer").post(f"{doc.url}threads/", acting).status_code == 403
    assert reviewer.send("patch", f"{doc.path}/comments/{comment['id']}", {"resolved": True})["resolved"]
    assert (doc.run, reviewer.get(f"{doc.path}/notes")["count"]) == (None, 0)


def ask(doc, version, *reviewers):
    doc.api.post(f"{doc.path}/review-requests", version=version, reviewers=reviewers)


def test_the_command_line_does_not_edit_as_a_reviewer(reviewer):
    with pytest.raises(NotFound):
        command_line_workspace(username="re.viewer")


def test_undoing_is_no_way_back_to_an_accepted_version_without_approvals(api, reviewer, doc):
    doc.decide("accept", 1)
    require(api, 1)
    review(reviewer, doc, 2)
    made = doc.decide("accept", 2)
    assert api.post(f"{doc.path}/decisions/{made['id']}/undo", 409)["code"] == "needs_approval"


def test_importing_is_no_way_to_accept_or_to_approve_ones_own(api, colleague, doc):
    doc.decide("accept", 2)
    require(api, 1)
    record = api.client.get(f"/api/v1{doc.path}/record", headers=api.headers).content
    made = colleague.upload("/records", "record.json", record)
    assert made["manager"]["review_status"] == "none"
    api.post(f"/documents/{made['id']}/reviews", 403, version=2, verdict="approved")


def test_it_comes_back_to_its_writer_with_enough_approvals(api, colleague, reviewer, doc):
    require(api, 1)
    ask(doc, 2, "colleague", "re.viewer")
    assert box_of(api) == "others"
    review(reviewer, doc, 2)
    assert (box_of(api), box_of(colleague)) == ("waiting", "waiting")


def test_a_request_hides_no_later_version_and_ends_with_a_rejection(api, reviewer, doc):
    ask(doc, 1, "re.viewer")
    doc.decide("accept", 2)
    doc.edit("We will pay today.", 2)
    assert (doc.position, box_of(api)) == ((2, 3, "pending"), "waiting")
    ask(doc, 3, "re.viewer")
    doc.decide("reject", 3)
    assert box_of(reviewer) == "done"


def test_it_does_not_wait_for_an_account_that_is_switched_off(api, owner, reviewer, doc):
    ask(doc, 2, "re.viewer")
    change_account(User.objects.get(username="re.viewer"), by=owner, active=False)
    assert box_of(api) == "waiting"


def test_a_request_on_an_archived_document_reaches_its_reviewer(api, reviewer, doc):
    api.send("patch", doc.path, {"place": "archive"})
    ask(doc, 2, "re.viewer")
    assert box_of(reviewer) == "waiting"


def test_changes_are_asked_for_until_that_version_is_decided_on(api, reviewer, doc):
    doc.decide("accept", 2)
    review(reviewer, doc, 2, "changes_requested", "No promises.")
    review(reviewer, doc, 1)
    assert box_of(api) == "waiting"
    doc.decide("rollback", 1)
    doc.decide("accept", 2)
    assert box_of(api) == "done"


def test_a_reviewer_is_shown_the_changes_also_in_an_accepted_text(api, reviewer, doc):
    (theirs := pages_of("re.viewer")).get(f"{doc.url}?v=1")
    doc.decide("accept", 2)
    ask(doc, 2, "re.viewer")
    assert "<del" in theirs.get(doc.url).text


def test_a_request_for_changes_stays_in_sight(api, colleague, pages):
    doc = api.document("clear", draft="Text.", start=False)
    colleague.post(f"{doc.path}/reviews", version=1, verdict="changes_requested", comment="No.")
    assert "colleague asked for changes to v1. Accept it anyway?" in pages.get(doc.url).text
    doc.edit("Better.", 1)
    assert "Ask again" in (page := pages.get(doc.url).text) and "anyway?" not in page
    api.post(f"{doc.path}/review-requests", version=2, reviewers=["colleague"])
    assert "Ask again" not in pages.get(doc.url).text
