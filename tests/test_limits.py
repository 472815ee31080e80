"""Limits hold, and say what to do."""

import sqlite3
import threading
import time

import pytest
from django.db import OperationalError, connection

from revisions.engine.flows import publish as publish_flow
from revisions.formats import record
from revisions.models import Document, Step, Version
from revisions.net import client
from revisions.services import documents
from tests.conftest import work
from tests.scripted import objects_to, prefers
from tests.support import words
from tests.test_idempotency import DOCUMENT, post
from tests.test_publishing import CALM, accepted, publish


def test_ten_thousand_equal_digits_are_saved(api):
    doc = api.document("keep every number", draft=f"It is {'1' * 10_000} in all.", start=False)
    assert doc.edit(f"It is {'1' * 10_000}2 in all.", 1)["number"] == 2
    assert doc.edit(f"It is {'1' * 10_000}2, all told.", 2)["number"] == 3


def test_a_text_that_the_limits_cant_even_read_is_refused_before_the_first_call(api, model):
    body = {"task": "Tidy.", "criteria": ["clear"], "draft": "\n\n".join([words(100)] * 400)}
    refused = api.post("/documents", 422, **body, run={"max_calls": 20})
    assert (refused["code"], "at least 26 calls" in refused["detail"], model.requests) == ("over_the_limits", True, [])
    assert (
        api.document("clear", draft=body["draft"], run={"max_calls": 60, "rounds": 0}).run["stop_reason"] == "compared"
    )


@pytest.mark.parametrize("calls", [1, 2, 3, 4, 5])
def test_a_run_that_reached_a_limit_goes_on_with_a_higher_one_and_repeats_no_call(api, pages, model, calls):
    model.texts, model.critic, model.judge = ["It is fast."], objects_to("blazingly"), prefers("is fast")
    doc = api.document("clear", draft="It is blazingly fast.", run={"max_calls": calls})
    resume = f"/runs/{doc.run['id']}/resume"
    assert (doc.run["stop_reason"], f'name="max_calls" value="{2 * calls}"' in pages.get(doc.url).text) == (
        "call_limit",
        True,
    )
    assert "higher `max_calls`" in api.post(resume, 409)["detail"]
    api.post(resume, max_calls=calls + 1)
    if doc.work().run["stop_reason"] == "call_limit":
        pages.post(f"{resume}/", {"max_calls": 50})
    assert (doc.work().run["stop_reason"], doc.position, len(model.requests)) == ("rubric_met", (1, 2, "pending"), 6)
    assert (doc.version(2)["comparison"]["recommendation"], doc.blockers(2)) == ("accept", ["judge_untested"])


@pytest.mark.once
def test_whatever_is_exported_is_imported(api, monkeypatch):
    doc = api.document("clear", draft="One.", start=False)
    for number in range(2, 12):
        fields = {"number": number, "parent": Version.objects.last(), "by_person": False, "summary": ""}
        Version.objects.create(document_id=doc.id, text="x" * 2_200_000, **fields)
    exported = api.client.get(f"/api/v1{doc.path}/record", headers=api.headers).content
    api.headers["Idempotency-Key"] = "large"
    assert (len(exported) > 21_500_000, api.upload("/records", "r.json", exported)["title"]) == (True, "Write a note.")
    monkeypatch.setattr(record, "MAX_BYTES", 1000)
    assert "workbench backup" in api.get(f"{doc.path}/record", 413)["detail"]


def test_a_request_with_a_key_holds_up_no_other_write_while_it_checks_and_is_done_once(api, colleague, monkeypatch):
    checks, meanwhile = documents.run_checks, []

    def other_requests():
        meanwhile.append(colleague.post("/preferences", text="Be warm."))
        if connection.vendor == "sqlite":  # On PostgreSQL the same key waits its turn.
            meanwhile.append(post(api, "/documents", DOCUMENT).json())
        connection.close()

    def slow_checks(*args):
        monkeypatch.setattr(documents, "run_checks", checks)
        (thread := threading.Thread(target=other_requests)).start()
        thread.join(20)
        assert not thread.is_alive()
        return checks(*args)

    monkeypatch.setattr(documents, "run_checks", slow_checks)
    made = post(api, "/documents", DOCUMENT).json()
    assert (meanwhile[1:] in ([], [made]), Document.objects.count()) == (True, 1)


def test_a_destination_whose_secret_cant_be_read_again_is_a_clear_refusal(api, settings):
    body = {"name": "Site", "url": "https://hooks.invalid/"}
    post(api, "/destinations", body)
    settings.SECRET_KEY = "another"
    again = post(api, "/destinations", body)
    assert (again.status_code, again.json()["code"], api.get("/destinations")["count"]) == (409, "secret_lost", 1)


@pytest.mark.once
def test_a_full_disk_is_called_so(api, monkeypatch):
    def fill(*args, **kwargs):
        small = sqlite3.connect(":memory:")
        try:
            small.executescript("PRAGMA max_page_count = 2; CREATE TABLE t (x); INSERT INTO t VALUES (zeroblob(99999))")
        except sqlite3.OperationalError as error:
            raise OperationalError(*error.args) from error

    monkeypatch.setattr(Document, "save", fill)
    refused = api.post("/documents", 503, **DOCUMENT)
    assert (refused["code"], "disk is full" in refused["detail"]) == ("disk_full", True)


@pytest.fixture
def hook(api, model, site, monkeypatch):
    monkeypatch.setattr(publish_flow, "WAITS", (0, 0.01, 0.01))
    model.helper = lambda request: CALM
    return accepted(api, "clear", draft="Hello."), api.post("/destinations", name="Site", url=f"{site.url}/hook")


@pytest.mark.once
@pytest.mark.slow
def test_a_receiver_that_answers_in_17_seconds_gets_one_copy(site, hook):
    site.pages["/hook"] = lambda request: time.sleep(17) or (200, {}, "")
    assert (publish(*hook)["status"], len(site.requests)) == ("sent", 1)


def test_retry_after_is_honoured(site, hook):
    answers = [(429, {"Retry-After": "1"}, ""), (200, {}, "")]
    site.pages["/hook"] = lambda request: answers.pop(0)
    assert publish(*hook)["status"] == "sent"
    assert Step.objects.get(path="0/send/1/wait").result == {"seconds": 1}


@pytest.mark.parametrize(("header", "seconds"), [("900", 120), ("Fri, 01 Jan 2100 00:00:00 GMT", 120), ("soon", 0)])
def test_retry_after_has_a_ceiling(site, header, seconds):
    site.pages["/hook"] = 503, {"Retry-After": header}, ""
    assert client.post(f"{site.url}/hook", "{}", {}, ["127.0.0.1"]).retry_after == seconds


def test_a_410_switches_the_destination_off_until_an_owner_switches_it_on(api, pages, site, hook):
    site.pages["/hook"], (doc, to) = (410, {}, ""), hook
    retry = f"/publications/{publish(doc, to)['id']}/retry"
    assert (api.get("/destinations")["items"][0]["enabled"], "410" in api.post(retry, 422)["detail"]) == (False, True)
    assert "Switch on" in pages.get("/destinations/").text
    site.pages["/hook"] = 200, {}, ""
    api.post(f"/destinations/{to['id']}/enable")
    api.post(retry)
    work()
    assert len(site.requests) == 2
