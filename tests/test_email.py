import re
from datetime import timedelta

import pytest
from django.db.models.functions import Now
from django.test import Client

from revisions.models import Email, Invitation, User
from revisions.runtime import outbox
from revisions.services import news
from tests.conftest import work
from tests.scripted import error
from tests.servers import Smtp, free_port
from tests.support import PASSWORD, secret_on
from tests.test_deliberate import plan
from workbench import variables


@pytest.fixture
def smtp(settings, colleague):
    with Smtp() as server:
        settings.SENDS_EMAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT, settings.SITE_URL = "127.0.0.1", server.port, "https://ours.test"
        for name in ("owner", "colleague"):
            User.objects.filter(username=name).update(email=f"{name}@example.org")
        yield server


def delivered(smtp):
    Email.objects.update(due_at=Now())
    outbox.send_due()
    new, smtp.messages = smtp.messages, []
    return new


def news_in(smtp):
    return [(message["To"].partition("@")[0], message["Subject"].strip()) for message in delivered(smtp)]


def path_in(message):
    return re.search(r"https://ours\.test(\S+)", message.get_content())[1]


def ask(api, title="Letter", **more):
    doc = api.document("clear", title=title, draft="Text.", start=False)
    api.post(f"{doc.path}/review-requests", version=1, reviewers=["colleague"], **more)
    return doc


def test_requests_reviews_and_mentions_reach_those_who_want_them(smtp, api, colleague, pages):
    doc = ask(api, due="2999-03-04")
    colleague.post(f"{doc.path}/reviews", version=1, verdict="approved")
    colleague.post(f"{doc.path}/comments", version=1, text="See this, @owner and @colleague.")
    assert sorted(news_in(smtp)) == [
        ("colleague", "owner asks you to review v1 of “Letter”, by 4 March"),
        ("owner", "colleague approved v1 of “Letter”"),
        ("owner", "colleague mentioned you on “Letter”"),
    ]
    pages.post("/email/choices/", {"wanted": ["review"]})
    colleague.post(f"{doc.path}/reviews", version=1, verdict="changes_requested", comment="No, @owner.")
    other = ask(api, "Withdrawn")
    api.send("delete", f"{other.path}/review-requests/{api.get(f'{other.path}/review-requests')['items'][0]['id']}")
    colleague.post(f"{other.path}/reviews", version=1, verdict="approved")
    assert [one for one in news_in(smtp) if one[0] == "owner"] == [
        ("owner", "colleague asked for changes to v1 of “Letter”")
    ]
    assert set(Email.objects.values_list("status", "sealed")) == {("sent", "")}


def test_a_reply_is_emailed_and_whoever_reaches_nobody_is_told_so(smtp, api, colleague, pages):
    doc = api.document("clear", title="Letter", draft="Text.", start=False)
    first = colleague.post(f"{doc.path}/comments", version=1, text="Why?")["id"]
    page = pages.post(f"{doc.url}comments/", {"version": 1, "reply_to": first, "text": "Ask @eli."}, follow=True).text
    assert "Nobody here is called “eli”" in page
    assert news_in(smtp) == [("colleague", "owner replied to your comment on “Letter”")]
    User.objects.update(email="")
    page = pages.post(f"{doc.url}review-requests/", {"version": 1, "reviewers": "colleague"}, follow=True).text
    assert "No address is confirmed for colleague" in page


@pytest.mark.parametrize("title", ["A\r\nBcc: x@example.org", "=?utf-8?q?Paid?=", "<b>中文</b> {{ 7 }} %s"])
def test_what_people_wrote_stays_text(smtp, api, title):
    doc = ask(api, title, message="Hello\n.\nRCPT TO:<x@example.org>\n<script>")
    (message,) = delivered(smtp)
    assert message["Subject"].strip() == f"owner asks you to review v1 of “{' '.join(title.split())}”"
    assert (message.recipients, message.get_content_type()) == (["colleague@example.org"], "text/plain")
    assert "> Hello\r\n> .\r\n> RCPT TO:<x@example.org>\r\n> <script>" in message.get_content()
    assert path_in(message) == doc.url


def test_a_failure_is_tried_again_until_it_is_final(smtp, api, settings, pages):
    ask(api)
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    assert delivered(smtp) == [] and "will be tried again" in pages.get("/accounts/").text
    settings.EMAIL_PORT, smtp.answers = port, ["451 Later"]
    outbox.send_due()
    assert smtp.answers, "It waits its turn"
    assert [len(delivered(smtp)) for _ in range(3)] == [0, 1, 0]
    for answers in (["550 Nobody"], ["451 Later"] * (len(outbox.WAITS) + 1)):
        ask(api)
        smtp.answers = list(answers)
        assert not any(delivered(smtp) for _ in range(len(answers) + 1))
        assert (Email.objects.last().status, Email.objects.last().attempts) == ("failed", len(answers))


def test_nothing_goes_to_someone_who_has_left_or_about_what_was_deleted(smtp, api, pages):
    doc = ask(api)
    api.send("patch", doc.path, {"place": "bin"})
    api.send("delete", doc.path)
    assert delivered(smtp) == []
    ask(api)
    pages.post(f"/people/{User.objects.get(username='colleague').memberships.get().pk}/remove/")
    assert delivered(smtp) == []


def test_a_long_run_or_batch_and_a_question_are_told_of(smtp, api, model, monkeypatch):
    model.writer = lambda request: "Fine."
    api.document("clear", title="Short")
    model.helper = lambda request: plan(doubt="missing_fact", question="Which port?")
    api.document("about 300 words", title="Asks", run={"deliberate": True, "attended": True})
    assert news_in(smtp) == [("owner", "The run on “Asks” needs your answer")]
    monkeypatch.setattr(news, "LONG", timedelta())
    api.document("clear", title="Long")
    rubric = api.post("/rubrics", name="R", criteria=[{"name": "Clear"}])["id"]
    api.upload("/batches", "work.csv", b"Task\nWrite.\nWrite more.", rubric_id=rubric, rounds=0)
    work()
    model.first = [error(401, "No")]
    api.document("clear", title="Bad")
    assert sorted(subject for _, subject in news_in(smtp)) == [
        "The batch “work.csv”, of 2 rows, has ended",
        "The run on “Bad” failed",
        "The run on “Long” has ended",
    ]


def test_an_address_is_confirmed_by_its_own_account_with_its_password(smtp, pages):
    assert pages.post("/email/", {"address": "new@example.org", "password": "guess"}).status_code == 422
    pages.post("/email/", {"address": "New@Example.org", "password": PASSWORD})
    path, other = path_in(delivered(smtp)[0]), Client()
    other.force_login(User.objects.get(username="colleague"))
    assert other.post(path).status_code == 404 and pages.get(path).status_code == 200
    assert User.objects.get(username="owner").email == "owner@example.org"
    assert [pages.post(path).status_code for _ in "12"] == [302, 404]
    assert User.objects.get(username="owner").email == "new@example.org"
    pages.post("/email/", {"address": "colleague@example.org", "password": PASSWORD})
    assert "Another account has" in pages.post(path_in(delivered(smtp)[0])).text
    assert [pages.post("/email/", {"remove": "", "password": p}).status_code for p in ("", PASSWORD)] == [422, 302]
    assert User.objects.get(username="owner").email == "" and "isn't confirmed" not in pages.get("/email/").text
    pages.post("/email/", {"address": "last@example.org", "password": PASSWORD})
    pages.post(path := path_in(delivered(smtp)[0]))
    pages.post("/email/", {"remove": "", "password": PASSWORD})
    assert pages.post(path).status_code == 404


def invite(pages, address):
    return pages.post("/people/", {"name": "Someone", "address": address, "role": "viewer", "days": 1})


def test_an_invitation_proves_no_address(smtp, pages, outsider):
    assert secret_on(invite(pages, "a@example.org")).split("/")[-2] not in str(list(Email.objects.values()))
    (passed_on := Client()).force_login(User.objects.get(username="outsider"))
    path = path_in(delivered(smtp)[0])
    assert "Emailed to a@example.org" in pages.get("/people/").text and passed_on.post(path).status_code == 302
    invite(pages, "b@example.org"), invite(pages, "b@example.org")
    assert Invitation.objects.count() == 1
    (new := Client()).post(path_in(delivered(smtp)[0]), {"username": "new", "password": PASSWORD})
    assert [User.objects.get(username=name).email for name in ("outsider", "new")] == ["", ""]
    assert "b@example.org isn't confirmed" in new.get("/email/").text
    new.post(path_in(delivered(smtp)[0]))
    assert User.objects.get(username="new").email == "b@example.org"


def test_a_withdrawn_invitation_isnt_sent_and_one_that_was_still_counts(smtp, pages):
    for is_sent in (False, *[True] * 5):
        invite(pages, "a@example.org")
        assert not is_sent or len(delivered(smtp)) == 1
        pages.post(f"/people/invitations/{Invitation.objects.get().pk}/withdraw/")
        assert delivered(smtp) == []
    assert "Try again later" in invite(pages, "a@example.org").text


def test_a_forgotten_password(smtp):
    client = Client(headers={"Host": "localhost:666"})
    names = ("nobody", "colleague", "OWNER", *["owner@example.org"] * 9)
    assert all("on its way" in client.post("/password/forgotten/", {"name": name}, follow=True).text for name in names)
    messages = delivered(smtp)
    assert [message["To"] for message in messages] == ["colleague@example.org", *["owner@example.org"] * 5]
    assert path_in(messages.pop(0)) == "/sign-in/", "An account with no password gets no link to one"
    form = client.get(path_in(messages[0]))["Location"]
    client.post(form, {"new_password1": "another horse 7", "new_password2": "another horse 7"})
    assert User.objects.get(username="owner").check_password("another horse 7")
    assert client.get(path_in(messages[1])).status_code == 404
    assert (
        Client().post("/sign-in/", {"username": "Owner@example.org", "password": "another horse 7"}).status_code == 302
    )


def test_without_a_mail_server_nothing_is_written_or_offered(api, colleague, pages):
    User.objects.filter(username="colleague").update(email="colleague@example.org")
    ask(api)
    assert not Email.objects.exists() and 'name="address"' not in pages.get("/people/").text + pages.get("/email/").text


@pytest.mark.parametrize(
    ("url", "read"),
    [
        ("smtp://localhost", (25, "workbench@ours.test", None)),
        ("smtp+tls://me%40x.org:p%2Fw+d@mail.test", (587, "me@x.org", "p/w+d")),
        ("smtp+ssl://key:1234@mail.test?from=Desk%20%3Cdesk@x.org%3E", (465, "Desk <desk@x.org>", "1234")),
        ("smtp://mail.test?from=desk", None),
        ("smtps://mail.test", None),
        ("smtp://me:p/w@mail.test", None),
    ],
)
def test_the_variable_is_read_or_refused(url, read, monkeypatch):
    monkeypatch.setenv("EMAIL_URL", url)
    monkeypatch.setattr(variables, "MISREAD", {})
    given = variables.mail_server("EMAIL_URL", "ours.test")
    assert (given and (given["EMAIL_PORT"], given["FROM"], given["EMAIL_HOST_PASSWORD"])) == read
    assert bool(variables.MISREAD) == (read is None)
