import json

from django.apps import apps

from revisions.models import Membership, User
from tests.conftest import Api


def titles(api, query):
    return sorted(item["title"] for item in api.get(f"/documents?{query}")["items"])


def place(doc, where):
    return doc.api.send("patch", doc.path, {"place": where})


def test_documents_are_sorted_into_boxes(api, pages, model):
    made = {name: api.document("clear", title=name, draft="Text.", start=False) for name in "abcde"}
    made["b"].decide("accept", 1)
    api.post(f"{made['c'].path}/runs")
    place(made["d"], "archive"), place(made["e"], "bin")
    boxes = [titles(api, f"box={box}") for box in ("waiting", "done", "running", "archive", "bin")]
    assert (boxes, titles(api, "")) == ([[name] for name in made], ["a", "b", "c"])
    sections = pages.get("/").context["sections"]
    assert [(s["title"], s["rows"][0][0].title) for s in sections] == [
        ("Waiting for me", "a"),
        ("Running", "c"),
        ("Done", "b"),
    ]


def test_the_bin_cancels_a_run_refuses_changes_and_gives_the_document_back(api, pages, model):
    doc = api.document("clear", draft="Text.", start=False)
    run = api.post(f"{doc.path}/runs")
    assert place(doc, "bin")["run"]["stop_reason"] == "binned"
    assert api.post(f"{doc.path}/versions", 409, text="New.", parent=1)["code"] == "in_the_bin"
    assert api.post(f"/runs/{run['id']}/resume", 409)["code"] == "in_the_bin"
    assert pages.post(f"{doc.url}versions/", {"text": "My words", "parent": 1}).status_code == 409
    assert pages.post(f"{doc.url}sources/", {"text": "A source."}).status_code == 409
    pages.post(f"{doc.url}place/", {"place": "inbox"})
    assert doc.edit("New.", 1)["number"] == 2


def test_deleting_for_good_leaves_no_word_of_the_text_in_any_table(api, model, owner):
    model.texts = ["Xyzzy again."]
    doc, kept = (
        api.document("xyzzy", title="T", draft="Xyzzy.", run={"note": "Xyzzy!"}),
        api.document("clear", start=False),
    )
    headers = {**api.headers, "Idempotency-Key": "k"}
    api.client.post(f"/api/v1{doc.path}/versions", {"text": "Xyzzy?", "parent": 1}, "application/json", headers=headers)

    def tables_with_it():
        tables = apps.get_app_config("revisions").get_models()
        return {t.__name__ for t in tables if "xyzzy" in json.dumps(list(t.objects.values()), default=str).lower()}

    assert {"Call", "Step", "Run", "Receipt", "RubricEdition", "Activity"} <= tables_with_it()
    assert api.send("delete", doc.path, expect=409)["code"] == "not_in_the_bin"
    place(doc, "bin")
    Membership.objects.create(
        user=User.objects.create_user("bo"), workspace=owner.memberships.get().workspace, role="editor"
    )
    Api(api.client, "bo").send("delete", doc.path, expect=403)
    api.send("delete", doc.path)
    assert (tables_with_it(), [item["id"] for item in api.get("/documents?box=all")["items"]]) == (set(), [kept.id])


def test_the_usage_tables_still_add_up_after_a_document_is_deleted(api, pages, model):
    gone, _ = (api.document("clear", draft="Fine.") for _ in "12")
    place(gone, "bin")
    api.send("delete", gone.path)
    month = api.get("/usage")
    kept = sum(row["input_tokens"] + row["output_tokens"] for row in month["by"]["role"])
    assert month["deleted_tokens"] == kept == month["tokens"] / 2
    assert pages.get("/usage/").text.count("Deleted documents") == 3
