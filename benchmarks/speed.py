"""The workbench's own overhead: `workbench serve` against a scripted server that takes 1 s a call."""

import secrets
import statistics
import tempfile
import time

from benchmarks.rig import RUN
from tests.scripted import ScriptedModel, Stream, chunk, objects_to, prefers
from tests.support import Installation, chromium, finished

REPEATS = 5
PIECES = 30

WATCH_THE_STREAM = """
window.seen = {};
new MutationObserver(() => {
  for (const word of (document.getElementById("stream")?.textContent ?? "").split(" ")) seen[word] ??= Date.now();
}).observe(document, {subtree: true, childList: true, characterData: true});
"""


def one_round(api, model, judged):
    model.texts, criteria = ["It is fast."], [f"point {n}" for n in range(judged)]
    body = {"task": "Write.", "criteria": criteria, "draft": "It is blazingly fast.", "run": RUN}
    started = time.monotonic()
    document = finished(api, api.post("/documents", json=body).json(), pause=0.02)
    assert document["manager"]["candidate"] == 2, document
    return time.monotonic() - started, document["run"]["usage"]["calls"]


def in_sections(api, model, count):
    """A deliberate run that plans, writes so many independent sections, and critiques the whole."""
    titles = [f"Part {letter}" for letter in "abcdef"[:count]]
    model.helper = lambda request: {"sections": [{"title": title, "words": 50} for title in titles], "confidence": 99}
    model.texts = [" ".join(f"{secrets.token_hex(3)}x" for _ in range(50)) + "." for _ in titles]
    started = time.monotonic()
    body = {"task": "Write.", "criteria": ["clear"], "run": {"deliberate": True, "rounds": 0}}
    document = finished(api, api.post("/documents", json=body).json(), pause=0.02)
    assert document["run"]["usage"]["calls"] == 2 * count + 2, document
    return time.monotonic() - started


def stream_delays(workbench, api, model):
    """For each piece of a draft, the seconds from leaving the model to being in the page."""
    sent, events = {}, [3]
    for word in (f"piece{n}" for n in range(PIECES)):
        events += [lambda word=word: sent.update({word: time.time()}), chunk(f"{word} "), 0.13]
    model.texts = [Stream([*events, 1, chunk(finish="stop")])]
    with chromium() as browser:
        page = browser.new_page()
        page.add_init_script(WATCH_THE_STREAM)
        workbench.create_owner(page)
        document = api.post("/documents", json={"task": "Write.", "criteria": ["clear"]}).json()
        page.goto(f"{workbench.url}/documents/{document['id']}/")
        finished(api, document)
        seen = page.evaluate("seen")
    return [seen[word] / 1000 - left for word, left in sent.items()]


def main():
    model = ScriptedModel()
    model.delay, model.critic, model.judge = 1, objects_to("blazingly"), prefers("is fast")
    with tempfile.TemporaryDirectory() as folder:
        workbench = Installation(folder, model, WORKBENCH_MODEL_CONCURRENCY="64")
        try:
            api, medians = workbench.serve().api(), {}
            for judged in (3, 20):
                times, calls = zip(*(one_round(api, model, judged) for _ in range(REPEATS)), strict=True)
                medians[judged] = statistics.median(times)
                print(f"One round on a draft, {judged} judged criteria, {calls[0]} calls: ", end="")
                print(f"median {medians[judged]:.2f} s, worst {max(times):.2f} s")
            print(f"20 criteria over 3: {medians[20] / medians[3]:.3f} times")
            one, six = (statistics.median(in_sections(api, model, count) for _ in range(REPEATS)) for count in (1, 6))
            print(f"Six sections: {six:.2f} s; one: {one:.2f} s; {six / one:.3f} times")
            delays = stream_delays(workbench, api, model)
            print(f"Streamed text in the page: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")
        finally:
            workbench.close()


if __name__ == "__main__":
    main()
