import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from revisions.models import Decision
from tests.scripted import objects_to, prefers


@pytest.fixture
def record(api, model):
    api.post("/preferences", text="Be brief.")
    model.texts, model.critic, model.judge = ["It is fast, at 9 ms. 漢"], objects_to("blazingly"), prefers("is fast")
    doc = api.document("no hype", "at most 20 words", draft="It is blazingly fast, at 9 ms.", material="9 ms")
    api.post(f"{doc.path}/overrulings", version=2, key="no_hype", verdict="tie")
    doc.decide("reject", 2, reason="Flat.")
    api.post(f"{doc.path}/dismissals", version=1, finding=doc.findings(1)[0]["id"])
    api.post(f"{doc.path}/locks", version=1, selection={"quote": "fast"})
    api.send("patch", doc.path, {"task": "Another task."})
    api.send("patch", f"{doc.path}/versions/1", {"name": "First"})
    doc.edit("It is quick, at 8 ms.", 1)
    return api.get(f"{doc.path}/record")


def test_a_record_imports_unchanged_and_credits_no_account(record, outsider, model):
    assert all(record[part] for part in ("editions", "notes", "decisions", "locks", "dismissals"))
    copy = outsider.upload("/records", "r.json", json.dumps(record).encode())
    assert outsider.get(f"/documents/{copy['id']}/record") == record
    assert (copy["manager"]["baseline"], copy["manager"]["candidate"], copy["manager"]["next_action"]) == (
        1,
        3,
        "review",
    )
    assert list(Decision.objects.filter(document=copy["id"]).values_list("author", "signed")) == [(None, "owner")]
    assert outsider.post(f"/documents/{copy['id']}/versions", text="Mine.", parent=3)["number"] == 4


def test_a_time_on_a_whole_second_has_the_same_form_as_any_other(record, outsider):
    record["created_at"] = "2026-03-01T10:01:52.000Z"
    copy = outsider.upload("/records", "r.json", json.dumps(record).encode())
    assert outsider.get(f"/documents/{copy['id']}/record")["created_at"] == "2026-03-01T10:01:52.000Z"


def test_a_file_that_is_no_record_is_refused_with_the_cause(api, record):
    whole = json.dumps(record)
    for content, message in [
        (whole[:-20], "cut short"),
        ("[]", "isn't a record"),
        (json.dumps({**record, "format": 3}), "newer release"),
        (json.dumps({**record, "versions": record["versions"][1:]}), "numbered"),
        (json.dumps({**record, "title": None}), "damaged at title"),
    ]:
        assert message in api.upload("/records", "r.json", content.encode(), 422)["detail"]
    assert api.upload("/records", "r.json", whole.encode("utf-16"))["title"] == record["title"]


def spoilt(value, bad):
    """Copies with one value replaced, in the first of each list's items that has the most in it."""
    if isinstance(value, dict):
        yield from ({**value, name: part} for name in value if name != "rubric" for part in spoilt(value[name], bad))
    elif isinstance(value, list) and value:
        at = value.index(max(value, key=lambda item: len(str(item))))
        yield from ([*value[:at], part, *value[at + 1 :]] for part in spoilt(value[at], bad))
    else:
        yield from (one for one in bad if isinstance(value, str) == isinstance(one, str))


@pytest.mark.once
@pytest.mark.slow
def test_a_damaged_record_is_refused_or_gives_a_page_that_opens(pages, record):
    for bad in spoilt(record, ["\0", "x:y", 10**30, -1]):
        answer = pages.post("/documents/import/", {"file": SimpleUploadedFile("r.json", json.dumps(bad).encode())})
        assert answer.status_code == 422 or pages.get(f"{answer.url}?v=2").status_code == 200


def test_the_example_needs_no_model_and_says_what_it_is(pages):
    assert "explore an example" in pages.get("/").text
    page = pages.post("/documents/example/", follow=True)
    assert "This is an example" in page.text and len(page.context["desk"].history.changes) > 1
    assert pages.post("/documents/example/").url == page.redirect_chain[0][0]
