"""What open pages are told."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from revisions.models import Document, Run, Scratch
from revisions.views import watcher
from revisions.views.watcher import Page, Watcher


@pytest.fixture(autouse=True)
def _always_survey(monkeypatch):
    monkeypatch.setattr(watcher, "SURVEY_SECONDS_A_PAGE", 0)


def opened(doc, user):
    document = Document.objects.get(pk=doc.id)
    return Page(document.pk, user.memberships.get().pk, user.pk, document.updated_at, document.updated_at)


def test_a_colleagues_decision_is_told_once_and_ones_own_only_redraws(api, owner, viewer):
    doc, eye = api.document("clear", draft="Fine.", start=False), Watcher()
    doc.edit("Finer.", 1)
    pages = mine, theirs = [opened(doc, owner), opened(doc, viewer)]
    assert eye.look(pages) == {mine: {"text": ""}, theirs: {"text": ""}}
    doc.decide("accept", 2)
    told = eye.look(pages)
    assert (told[mine].keys(), told[theirs].keys()) == ({"document"}, {"document", "news"})
    assert told[theirs]["news"] == "owner accepted v2."
    assert eye.look(pages) == {mine: {}, theirs: {}}


def test_a_removed_member_is_sent_no_more_text(api, model, viewer):
    doc, eye = api.document("clear", draft="Fine."), Watcher()
    page = opened(doc, viewer)
    Run.objects.update(status="running")
    Scratch.objects.create(run=Run.objects.get(), text="Half")
    assert eye.look([page])[page]["text"] == "Half"
    viewer.memberships.all().delete()
    Scratch.objects.update(text="Half a secret")
    assert eye.look([page]) == {page: {"gone": None}}


def test_many_pages_cost_the_same_queries_and_redraws_go_to_decisions_first(api, owner, monkeypatch):
    monkeypatch.setattr(watcher, "RATION_A_SECOND", 0)
    docs, eye = [api.document("clear", draft="Fine.", start=False) for _ in range(8)], Watcher()
    for doc in docs:
        doc.edit("Finer.", 1)
    pages = [opened(doc, owner) for doc in docs]
    eye.look(pages)
    for doc in docs:
        api.send("patch", doc.path, {"title": "Renamed"})
    docs[-1].decide("accept", 2)
    with CaptureQueriesContext(connection) as queries:
        redrawn = [pages.index(page) for page, events in eye.look(pages).items() if "document" in events]
    assert (redrawn, len(queries)) == ([0, 7], 5)


@pytest.mark.parametrize("seen", ["0001-01-01T00:00:00+01:00", "0001-01-02", "9999-12-31T23:59:59-01:00", "\0", ""])
def test_no_stamp_from_a_page_can_stop_the_watcher(api, pages, monkeypatch, seen):
    shown = []
    monkeypatch.setattr("revisions.views.live._stream", lambda page: shown.append(page) or [])
    pages.get(f"{api.document('clear', draft='Fine.', start=False).url}events/", {"seen": seen})
    assert "document" in Watcher().look(shown)[shown[0]]
