"""Workspaces, invitations, roles, tokens and the activity log."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from revisions.engine.base.refusals import Forbidden
from revisions.models import Activity, Document, Invitation, Membership, Token, User, Workspace
from revisions.services import workspaces
from tests.conftest import Api
from tests.support import PASSWORD, secret_on


def invitation(pages, role="editor", **more):
    return secret_on(pages.post("/people/", {"name": "Bo", "role": role, "days": 7, **more}))


def joined(pages, username="bo", role="editor"):
    client = Client()
    assert client.post(invitation(pages, role), {"username": username, "password": PASSWORD}).url == "/"
    return client, Membership.objects.get(user__username=username)


def said(response):
    return [str(message) for message in response.context["messages"]]


def test_an_invitation_lets_one_person_in_with_its_role_and_is_stored_hashed(pages):
    link, form = invitation(pages, "viewer"), {"username": "bo", "password": PASSWORD}
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert "a member already" in pages.get(link).text
    assert pages.post(link).url == "/"  # The owner trying their own link doesn't use it up.
    assert "is taken" in Client().post(link, {**form, "username": "OWNER"}).text
    assert Client().post(link, {**form, "password": "password"}).status_code == 422
    assert Client().post(link, form).url == "/"
    assert Client().post(link, {**form, "username": "cy"}).status_code == 404
    assert sorted(Membership.objects.values_list("user__username", "role")) == [("bo", "viewer"), ("owner", "owner")]
    assert User.objects.count() == 2


def test_an_invitation_expires_and_can_be_withdrawn(pages):
    link = invitation(pages, days=1)
    assert abs(Invitation.objects.get().expires_at - timezone.now() - timedelta(days=1)) < timedelta(minutes=1)
    Invitation.objects.update(expires_at=timezone.now())
    assert "has expired. Ask owner" in Client().post(link, {"username": "bo", "password": PASSWORD}).text
    pages.post(f"/people/invitations/{Invitation.objects.get().pk}/withdraw/")
    assert "used or withdrawn" in Client().get(link).text


def test_a_person_has_several_workspaces_and_a_form_stays_with_its_own(pages, api, model):
    doc, first = api.document("clear", draft="Fine.", title="In the first", start=False), Workspace.objects.get()
    people = pages.post("/workspaces/", {"name": "Second"}).url
    assert "already in a workspace" in pages.post("/workspaces/", {"name": "second"}).text
    assert "In the first" not in pages.get("/").text
    pages.get(doc.url, headers={"HX-Request": "true"})  # Another tab, redrawing itself.
    assert "In the first" not in pages.get("/").text
    pages.post("/documents/new/", {"task": "From an older tab", "lines": "clear", "workspace": first.pk})
    assert Document.objects.get(title="From an older tab").workspace == first
    second = Workspace.objects.get(name="Second")
    assert "In the first" not in pages.get(f"/?workspace={second.pk}").text
    assert pages.get(doc.url).status_code == 200  # A link finds its own workspace.
    assert "In the first" in pages.get("/").text
    assert "People in Second" in pages.get(people).text


def test_a_role_holds_in_its_own_workspace_only(pages, api, outsider):
    doc, client = api.document("clear", draft="Fine.", start=False), Client()
    client.force_login(user := User.objects.get(username="outsider"))
    own = user.memberships.get().workspace_id
    client.post(invitation(pages, "viewer"))
    assert client.post(f"{doc.url}versions/", {"text": "Mine.", "parent": 1, "workspace": own}).status_code == 403
    assert client.post("/preferences/", {"text": "Rhyme.", "workspace": own}).status_code == 302
    outsider.get(doc.path, expect=404)  # Their token is for their own workspace.


def test_an_editor_writes_but_manages_neither_people_nor_models_nor_workspaces(pages, owner):
    client, member = joined(pages)
    assert client.post("/preferences/", {"text": "Rhyme."}).status_code == 302
    for url in (
        "/people/",
        f"/people/{member.pk}/role/",
        f"/people/{owner.memberships.get().pk}/remove/",
        "/workspaces/",
    ):
        assert client.post(url, {"name": "Cy", "role": "owner", "days": 1}).status_code == 403, url
    pages.post(f"/people/{member.pk}/role/", {"role": "owner"})
    assert (bool(invitation(client)), client.get("/models/").status_code) == (True, 403)


def test_a_viewer_is_offered_nothing_that_they_cannot_do(pages, api, model):
    model.texts = ["Fine."]
    doc, rubric = api.document("clear"), api.post("/rubrics", name="House", criteria=[{"name": "Clear"}])
    doc.edit("Finer.", 1)
    doc.decide("reject", 2, reason="No.")
    doc.edit("Finest.", 1)
    api.post("/preferences", text="Rhyme.")
    client, _ = joined(pages, role="viewer")
    for url in (
        "/",
        doc.url,
        f"{doc.url}?view=edit",
        f"{doc.url}edit/",
        "/rubrics/",
        f"/rubrics/{rubric['id']}/",
        "/preferences/",
    ):
        main = client.get(url).text.partition("<main")[2]
        main = re.sub(r'<form method="get".*?</form>|data-open="export"', "", main, flags=re.DOTALL)
        assert re.findall(r'<button(?! type="button")[^>]*>[^<]*|/new/|data-open', main) == [], url


def test_a_removed_member_loses_access_tokens_and_invitations_but_their_work_stays(pages, api):
    doc, (client, member) = api.document("clear", draft="Fine.", start=False), joined(pages, role="owner")
    token, link = secret_on(client.post("/tokens/", {"name": "Script"})), invitation(client)
    client.post(f"{doc.url}versions/", {"text": "By Bo.", "parent": 1})
    pages.post(f"/people/{member.pk}/remove/")
    assert (client.get(doc.url).status_code, client.get("/").url, client.get(link).status_code) == (
        404,
        "/workspaces/",
        404,
    )
    assert client.get("/api/v1/documents", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert doc.version(2)["author"] == "bo"


def test_a_workspace_always_keeps_an_owner(pages, owner):
    mine = owner.memberships.get()
    for action in ("role", "remove"):
        assert "only owner" in said(pages.post(f"/people/{mine.pk}/{action}/", {"role": "editor"}, follow=True))[0]
    _, theirs = joined(pages, role="owner")
    workspaces.remove_member(mine, by=theirs)
    with pytest.raises(Forbidden):  # As when each removes the other at the same moment.
        workspaces.remove_member(theirs, by=mine)
    assert Membership.objects.get() == theirs


def test_a_token_is_shown_once_stored_hashed_and_revoked(pages):
    client, member = joined(pages)
    secret = secret_on(client.post("/tokens/", {"name": "<b>Script"}))
    assert secret not in client.get("/tokens/").text + str(Token.objects.values().get())
    headers = {"Authorization": f"Bearer {secret}"}
    assert Client().get("/api/v1/documents", headers=headers).status_code == 200
    assert re.search(r"(?s)&lt;b&gt;Script.*by bo.*last used today", pages.get("/tokens/").text)
    pages.post(f"/people/{member.pk}/role/", {"role": "viewer"})
    assert Client().post("/api/v1/preferences", {"text": "x"}, "application/json", headers=headers).status_code == 403
    client.post(f"/tokens/{Token.objects.get().pk}/revoke/")
    assert Client().get("/api/v1/documents", headers=headers).status_code == 401


def test_the_activity_log_says_who_decided_what(pages, api):
    doc, (client, _) = api.document("at most 3 words", draft="Fine.", start=False), joined(pages)
    doc.edit("This is far too long.", 1)
    client.post(f"{doc.url}decisions/", {"action": "accept", "version": 2, "expected_state": 2, "reason": "<i>Mine"})
    doc.decide("rollback", 2, expect=409)
    doc.decide("rollback", 1)
    pages.post(f"/accounts/{User.objects.get(username='bo').pk}/", {"action": "reset"})
    assert "through the token “tests”" in pages.get("/activity/").text
    assert Activity.objects.get(author__username="bo", kind="decision").token == ""
    assert [f"{row.who} {row.deed}" for row in Activity.objects.reverse()] == [
        "owner made the API token “tests”",
        "owner created the document",
        "owner wrote v1 by hand",
        "owner invited Bo as an editor",
        "bo joined as an editor",
        "owner wrote v2 by hand",
        "bo accepted v2 against the recommendation",
        "owner rolled back to v1",
        "owner made a link that resets bo's password",
    ]
    page = pages.get("/activity/?kind=decision").text
    assert ("&lt;i&gt;Mine" in page, "rolled back to v1" in page, "joined" in page) == (True, True, False)


def test_an_owner_neither_sees_nor_revokes_another_workspaces_tokens(pages, outsider):
    token = Token.objects.get()
    assert list(pages.get("/tokens/").context["tokens"]) == []
    assert (pages.post(f"/tokens/{token.pk}/revoke/").status_code, Token.objects.count()) == (404, 1)


def test_an_invitation_stops_working_when_its_author_is_switched_off(pages, owner):
    link = invitation(pages)
    User.objects.filter(pk=owner.pk).update(is_active=False)
    assert Client().get(link).status_code == 404


def test_only_an_owner_sets_the_budget_with_a_token(pages, client):
    joined(pages)
    Api(client, "bo").send("put", "/budget", {"tokens": 5}, 403)
    assert Workspace.objects.get().monthly_tokens is None
