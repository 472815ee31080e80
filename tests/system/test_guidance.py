"""Rubrics, preferences, the prompt lab and batches, in a browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.scripted import objects_to
from tests.system.test_browser import follow, press
from tests.system.test_desk import WCAG_AA

pytestmark = pytest.mark.once

SUGGESTED = [{"name": "Dates first", "description": "It opens with the date."}]


def test_from_a_starter_through_a_batch_and_proposals_to_the_lab(page, install, server):
    server.critic, server.writer = objects_to("utilise"), lambda request: "We utilise it."
    server.mender = lambda request: {"criteria": SUGGESTED, "request": "Say it well."}
    workbench, axe, violations = install(server).serve(), Axe(), []
    workbench.create_owner(page)
    api = workbench.api()

    def look():
        violations.extend(
            (page.url, v["id"], v["nodes"][0]["html"]) for v in axe.run(page, options=WCAG_AA).response["violations"]
        )

    page.wait_for_url("**/new/")
    follow(page, "Rubrics")
    follow(page, "Release note")
    page.get_by_label("Add criteria").fill('good\nsay "use", not "utilise"')
    page.get_by_label("A text", exact=True).fill("We utilise it.")
    expect(page.locator("#verdicts")).to_contain_text("“utilise” should be “use”")
    press(page, "Ask the critic about the judged criteria")
    expect(page.locator("#verdicts")).to_contain_text("It is weak.")
    page.get_by_text("Vague").click()
    vague = page.locator("#typed .criterion").first
    vague.get_by_role("button", name="Sharpen").click()
    vague.get_by_role("button", name="Use this").click()
    expect(page.locator("#typed")).not_to_contain_text("Vague")
    specific = page.locator(".criterion", has_text="Specific")
    specific.locator("summary").first.click()
    specific.get_by_role("button", name="Move up").click()
    specific.get_by_text("Levels, from the best").click()
    for number, name in enumerate(("All", "None"), 1):
        specific.get_by_label(f"Name of level {number}").fill(name)
    server.mender = lambda request: {"criteria": [{"name": "Calm", "description": "No alarm."}], "request": "Say it."}
    page.get_by_text("Suggest criteria").click()
    press(page, "Suggest for the task")
    page.get_by_role("button", name="Add : Calm").click()
    expect(page.locator("#kept")).to_contain_text("Calm")
    look()
    press(page, "Save")
    expect(page.get_by_text("is saved")).to_be_visible()
    (rubric,) = api.get("/rubrics").json()["items"]
    names = [criterion["name"] for criterion in rubric["criteria"]]
    assert (names[2], names[5:7], len(rubric["criteria"][2]["levels"])) == ("Specific", ["Calm", "Dates first"], 2)

    server.critic = objects_to("nothing")
    follow(page, "Batches")
    table = b"Draft\nWe utilise one daily!\nWe utilise two daily!\nWe utilise three daily!"
    page.get_by_label("Table").set_input_files({"name": "notes.csv", "mimeType": "text/csv", "buffer": table})
    page.get_by_label("Task for the rows").fill("Polish it.")
    press(page, "See the rows and an estimate")
    press(page, "Start")
    expect(page.get_by_text("Done: 3 of 3")).to_be_visible(timeout=20_000)
    look()
    follow(page, "Review 3")
    for keys, then in (("j", "Row 3 of"), ("a", "Row 4 of"), ("r", "What is wrong")):
        page.wait_for_load_state()
        expect(page.locator(".queue")).to_be_focused()
        page.keyboard.press(keys)
        expect(page.get_by_text(then).first).to_be_visible()
    page.keyboard.type("Too bare\n")
    expect(page.get_by_text("1 to review")).to_be_visible()
    look()

    for document in api.get("/documents").json()["items"][:2]:
        text = api.get(f"/documents/{document['id']}/versions/1").json()["text"].replace("!", ".")
        api.post(f"/documents/{document['id']}/versions", json={"text": text, "parent": 1})
    follow(page, "Open")
    follow(page, "1 preference")
    press(page, "Approve")
    expect(page.locator(".preferences")).to_contain_text("No exclamation marks.")
    look()
    page.goto(f"{workbench.url}/documents/{document['id']}/lab/")
    press(page, "Have a model write five other wordings")
    expect(page.get_by_label("For brevity")).to_have_value("Say it.")
    press(page, "Draft from each and compare")
    expect(page.get_by_text("A tie:")).to_be_visible(timeout=20_000)
    look()
    page.get_by_role("button", name="Adopt brevity").click()
    expect(page.get_by_text("Adopted")).to_be_visible()
    for part in ("trust", "editions"):
        page.goto(f"{workbench.url}/rubrics/{rubric['id']}/{part}/")
        look()
    assert violations == []
