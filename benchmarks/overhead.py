"""One graph of calls, three ways: a bare asyncio client, LangGraph with its SQLite checkpointer, and the workbench.

The first two send the very requests that the workbench sent. The scripted server has a process of its own.
"""

import asyncio
import multiprocessing
import operator
import sqlite3
import statistics
import tempfile
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import Annotated, TypedDict

import httpx2
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph

from benchmarks.rig import JOB, installation, scripted_model
from tests.support import wait_for

REPEATS = {1: 5, 50: 3}


def serve_model(pipe):
    model = scripted_model()
    pipe.send(model.url)
    pipe.recv()
    pipe.send([request.body for request in model.requests])
    pipe.recv()


def stages_of(bodies):
    """A draft, its critique, a revision; then its critique beside the judge's two orders."""
    assert len(bodies) == 6, len(bodies)
    return [[body] for body in bodies[:3]] + [bodies[3:]]


async def call(http, body):
    async with http.stream("POST", "/chat/completions", json=body) as answer:
        return [line async for line in answer.raise_for_status().aiter_lines()]


async def bare(http, stages):
    for stage in stages:
        await asyncio.gather(*(call(http, body) for body in stage))


class State(TypedDict):
    replies: Annotated[list, operator.add]


def graph_of(http, stages):
    graph, before = StateGraph(State), START
    for number, stage in enumerate(stages):
        for place, body in enumerate(stage):

            async def node(state, body=body):
                return {"replies": [await call(http, body)]}

            graph.add_node(name := f"call-{number}-{place}", node)
            graph.add_edge(before, name)
        before = name
    return graph


async def at_once(runs, one):
    """The seconds until the last has finished."""
    began = time.monotonic()
    await asyncio.gather(*(one() for _ in range(runs)))
    return time.monotonic() - began


async def through(workbench, http, runs):
    """From the first request until the database shows every run as done."""
    began = time.monotonic()
    await at_once(runs, lambda: http.post("/documents", json=JOB))
    with closing(sqlite3.connect(workbench.folder / "data/workbench.sqlite3")) as database:
        statuses = "SELECT DISTINCT status FROM revisions_run WHERE status != 'done'"
        wait_for(lambda: not database.execute(statuses).fetchall(), 120, 0.005)
    return time.monotonic() - began


async def measure(workbench, pipe, url, folder):
    api, limits = workbench.api(), httpx2.Limits(max_connections=None)
    async with (
        httpx2.AsyncClient(base_url=url, limits=limits, timeout=60) as model,
        httpx2.AsyncClient(base_url=api.base_url, headers=api.headers, timeout=60) as own,
        AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.sqlite3")) as saver,
    ):
        await through(workbench, own, 1)
        pipe.send("What was asked?")
        stages = stages_of(pipe.recv())
        graph = graph_of(model, stages).compile(checkpointer=saver)

        def by_graph():
            return graph.ainvoke({"replies": []}, {"configurable": {"thread_id": uuid.uuid4().hex}})

        ways = {
            "Bare asyncio": lambda runs: at_once(runs, lambda: bare(model, stages)),
            "LangGraph": lambda runs: at_once(runs, by_graph),
            "Workbench": lambda runs: through(workbench, own, runs),
        }
        await by_graph()  # Each of the two has now run once before it is timed.
        for runs, repeats in REPEATS.items():
            rounds = [{name: await way(runs) for name, way in ways.items()} for _ in range(repeats)]
            medians = {name: statistics.median(one[name] for one in rounds) for name in ways}
            for name, seconds in medians.items():
                print(f"{runs} at once, {name}: {seconds:.3f} s, {seconds / medians['Bare asyncio']:.3f} times")
        made = api.get("/usage").json()["by"]["model"][0]
        assert made["calls"] == 6 * made["runs"] == 6 * (1 + sum(n * times for n, times in REPEATS.items())), made


def main():
    pipe, other_end = multiprocessing.Pipe()
    multiprocessing.Process(target=serve_model, args=[other_end], daemon=True).start()
    url = pipe.recv()
    variables = {"OPENAI_BASE_URL": url, "WORKBENCH_MODEL": "scripted", "WORKBENCH_MODEL_CONCURRENCY": "256"}
    with installation(team=False, **variables) as workbench, tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(workbench.serve(), pipe, url, Path(folder)))


if __name__ == "__main__":
    main()
