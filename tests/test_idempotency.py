from datetime import timedelta

import pytest
from django.db.models import F

from revisions.models import Document, Receipt, Run, Version
from revisions.runtime.sweep import tidy

DOCUMENT = {"task": "Write.", "criteria": ["clear"], "draft": "Fine.", "start": False}


def post(api, path, body, key="first"):
    return api.client.post(f"/api/v1{path}", body, "application/json", headers={**api.headers, "Idempotency-Key": key})


def test_a_repeated_request_gets_the_first_answer_and_does_nothing_more(api, model):
    def twice(path, body):
        first, second = post(api, path, body, path), post(api, path, body, path)
        assert (first.status_code, second.status_code, second.content) == (201, 201, first.content)
        assert ("Idempotent-Replayed" in first, second["Idempotent-Replayed"]) == (False, "true")
        return first.json()

    path = f"/documents/{twice('/documents', DOCUMENT)['id']}"
    twice(f"{path}/versions", {"text": "Finer.", "parent": 1})
    twice(f"{path}/decisions", {"action": "accept", "version": 2})
    twice(f"{path}/runs", {})
    twice("/rubrics", {"criteria": [{"name": "Clear"}]})
    twice("/preferences", {"text": "Rhyme."})
    assert [table.objects.count() for table in (Document, Version, Run)] == [1, 2, 1]
    assert api.get("/rubrics")["count"] == 1


def test_a_key_is_for_one_request_of_one_member_for_a_day(api, outsider):
    post(api, "/documents", DOCUMENT)
    assert post(api, "/documents", {**DOCUMENT, "task": "Other."}).json()["code"] == "key_reused"
    assert post(api, "/rubrics", DOCUMENT).json()["code"] == "key_reused"
    assert "Idempotent-Replayed" not in post(outsider, "/documents", DOCUMENT)
    for hours, documents in ((23, 2), (2, 3)):
        Receipt.objects.update(created_at=F("created_at") - timedelta(hours=hours))
        tidy()
        post(api, "/documents", DOCUMENT)
        assert Document.objects.count() == documents


def test_a_refused_request_does_not_use_its_key_up(api):
    assert post(api, "/documents", {**DOCUMENT, "start": True}).json()["code"] == "no_model"
    assert post(api, "/documents", DOCUMENT).status_code == 201
    assert Document.objects.count() == 1


def test_the_work_is_undone_if_its_receipt_cannot_be_stored(api, monkeypatch):
    monkeypatch.setattr(Receipt, "save", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        post(api, "/documents", DOCUMENT)
    assert Document.objects.count() == 0


@pytest.mark.parametrize("key", ["", "x" * 256, "clé", "a\0"])
def test_a_bad_key_is_refused(api, key):
    assert post(api, "/documents", DOCUMENT, key).status_code == 422
