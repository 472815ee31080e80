"""`make freeze` keeps this release's formats and interface in a folder, which no later change may touch."""

import gzip
import json
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from tests.released import interface
from tests.released.every_feature import empty_tables, use_every_feature
from workbench import backup

OF_A_DOCUMENT = "", "/record", "/versions", "/decisions", "/notes", "/locks", "/dismissals", "/sources", "/claims"
LISTS = "/documents?box=all", "/documents?box=bin", "/rubrics", "/preferences", "/proposals", "/examples", "/batches"


def paths(api):
    def each(path):
        return [f"{path.partition('?')[0]}/{item['id']}" for item in api.get(path)["items"]]

    yield from (*LISTS, "/approvals", "/destinations", f"/usage?month={timezone.now():%Y-%m}")
    for document in each("/documents?box=all") + each("/documents?box=bin"):
        yield from (document + part for part in (*OF_A_DOCUMENT, "/publications", "/labs"))
        yield from (document + part for part in ("/comments", "/messages", "/reviews", "/review-requests"))
        if run := api.get(document)["run"]:
            yield from (f"/runs/{run['id']}{part}" for part in ("/plan", "/calls"))
    yield from (f"{rubric}/editions" for rubric in each("/rubrics"))
    yield from (f"{batch}/rows" for batch in each("/batches"))
    yield from (f"{preference}/uses" for preference in each("/preferences"))


def test_freeze(api, model, owner, site, tmp_path):
    doc = use_every_feature(api, model, owner, site)
    assert empty_tables() == []
    (folder := Path(__file__).with_name(version("revision-workbench"))).mkdir()
    contents = {
        "headers": api.headers,
        "secret_key": settings.SECRET_KEY,
        "answers": {p: api.get(p) for p in paths(api)},
    }
    (folder / "contents.json.gz").write_bytes(gzip.compress(json.dumps(contents).encode(), mtime=0))
    files = {"record": api.get(f"{doc.path}/record"), "openapi": interface.openapi(), "commands": interface.commands()}
    for name, data in files.items():
        (folder / f"{name}.json").write_text(json.dumps(data) + "\n")
    with (folder / "backup.gz").open("wb") as out:
        backup.back_up(out)
    connection.cursor().execute("VACUUM INTO %s", [str(tmp_path / "copy")])
    (folder / "workbench.sqlite3.gz").write_bytes(gzip.compress((tmp_path / "copy").read_bytes(), mtime=0))
