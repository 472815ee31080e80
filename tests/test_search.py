from pathlib import Path
from urllib.parse import quote

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from revisions.engine.text import searching
from revisions.queries import search as queries
from tests.test_inbox import place, titles

TRIP = """Older: go to Leeds with ÉMILE, by the **Straße** in Łódź.

The council’s *Saint Brannock* back, at a [cost](https://example.org/fees) of **£4.2 million**; un**believ**able.

> The wrapped
> quotation, by [AT&amp;T](https://example.org/a_(b) "Title") itself.

- One
- Two

我们明天去北京开会。東京タワーへ行きます。Привет, мир."""
FOUND = """LEEDS | émile | emile | strasse | lodz | trip older | council's | "Saint Brannock back" |
"cost of £4.2 million" | unbelievable | believ | eed | example.org/fees |
北京 | 京 | 明天去北京开 | タワー | ПРИВЕТ | itinerary |
"wrapped quotation" | "at&t itself" | newer leeds | leeds, | saint-brannock"""


def found(api, search):
    return titles(api, f"q={quote(search)}")


@pytest.mark.parametrize("common", [1, queries.COMMON], ids=["by reading", "by the index"])
def test_it_finds_the_title_the_task_and_any_version_as_they_are_shown(api, outsider, common, monkeypatch):
    monkeypatch.setattr(queries, "COMMON", common)
    api.document("clear", title="Trip", task="An itinerary.", draft=TRIP, start=False).edit("Newer.", 1)
    place(api.document("clear", title="Tax", draft="It is 5% now.", start=False), "archive")
    place(api.document("clear", title="Gone", draft=TRIP, start=False), "bin")
    outsider.document("clear", title="Theirs", draft=TRIP, start=False)
    expected = {search.strip(): ["Trip"] for search in FOUND.split("|")} | {"%": ["Tax"]}
    absent = '"to go"', "京北", "タワ一", "L.*s", "le_x", "\\", "a' | 'b", "NEAR(a b)", "leeds tax"
    expected |= {search: [] for search in absent}
    assert {search: found(api, search) for search in expected} == expected
    assert api.get("/documents?q=leeds")["count"] == 1


def test_it_shows_the_matching_line_as_text(api, pages):
    text = f"Intro.\n\n{'Far away. ' * 30}The `<b>` **Café** opens. {'Later on. ' * 30}"
    api.document("clear", task="Announce a bistro.", title="It", draft="Intro.", start=False).edit(text, 1)
    match = api.get("/documents?q=cafe")["items"][0]["match"]
    assert (match["source"], match["version"], match["line"][0], match["line"][-1]) == ("text", 2, "…", "…")
    assert "The <b> Café opens." in match["line"] and len(match["line"]) < 170
    assert "The &lt;b&gt; <mark>Café</mark> opens." in pages.get("/?q=cafe").text
    assert api.get("/documents?q=bistro")["items"][0]["match"]["line"] == "Announce a bistro."


def test_it_follows_a_new_title_a_new_task_a_run_and_an_imported_record(api, model):
    model.texts = ["A zebra."]
    doc = api.document("clear", title="Alpha", task="Describe gamma.")
    api.send("patch", doc.path, {"title": "Beta", "task": "Describe delta."})
    assert [found(api, word) for word in ("alpha", "gamma", "beta delta zebra")] == [[], [], ["Beta"]]
    api.upload("/records", "r.json", api.client.get(f"/api/v1{doc.path}/record", headers=api.headers).content)
    assert found(api, "beta delta zebra") == ["Beta", "Beta"]


def test_a_phrase_is_found_across_the_parts_of_a_long_paragraph(api):
    api.document("clear", title="Long", draft=" ".join(f"w{n}" for n in range(2000)), start=False)
    assert found(api, '"' + " ".join(f"w{n}" for n in range(805, 840)) + '"') == ["Long"]


def test_a_changed_item_is_indexed_without_the_rest_of_its_list():
    assert [entry.text for entry in searching.entries("- a\n- b\n- c", without="- a\n- x\n- c")] == ["- b"]


@pytest.mark.parametrize(
    ("text", "search"),
    [
        ("See http://x.test/?a=1&section=2 first; then go.", "?a=1&section=2"),
        (f"&#{'9' * 4400}; is odd.", "odd"),
        ("We met in\n2019. Then we left.", '"in 2019"'),
        ("- We met in\n  2019. Then we left.", '"in 2019"'),
        ("It&#39;s a caf&#233;.", '"it\'s a cafe"'),
        ("Pages 10 — 20.", "10-20"),
    ],
    ids=["an address", "no entity", "a wrapped year", "the same in a list", "entities", "a dash"],
)
def test_what_only_looks_like_markup_is_found_and_marked(text, search):
    terms = searching.terms_of(search)
    lines = [searching.matching_line(one.text, one.folded, terms) for one in searching.entries(text)]
    assert any(piece.found for line in lines for piece in line)


def test_deleting_for_good_clears_the_index(api):
    doc = api.document("clear", title="T", draft="Xyzzyq.", start=False)
    assert queries._few_candidates("xyzzyq")
    place(doc, "bin")
    api.send("delete", doc.path)
    assert queries._few_candidates("xyzzyq") == []
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        assert not any(b"zzyq" in path.read_bytes() for path in file.parent.glob(f"{file.name}*"))


@given(st.text("abcé 北京がß*-'1\u0301ह\u093f", min_size=1, max_size=40), st.data())
def test_the_keys_find_any_part_of_a_text(text, data):
    for entry in searching.entries(text):
        start = data.draw(st.integers(0, len(entry.folded)))
        term = entry.folded[start : data.draw(st.integers(start, len(entry.folded)))].strip()
        assert all(any(key.startswith(p) for key in entry.keys.split()) for p in searching.prefixes_for(term))
        if term:
            searching.matching_line(entry.text, entry.folded, [term])


@pytest.mark.parametrize("above", ["## Steps\n", "Steps:\n", "\n"])
@pytest.mark.parametrize("items", ["- One\n- Two\n- Three", "1. One\n2. Two\n3. Three"])
def test_items_are_apart_whatever_stands_above_their_list(above, items):
    (entry,) = searching.entries(above + items.replace("Two", "Both"), without=above + items)
    assert entry.text.split()[1:] == ["Both"]
