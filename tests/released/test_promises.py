"""What each release stored still opens whole, and programs that were written against it still work."""

import copy
import gzip
import json
import re
from pathlib import Path

import httpx2
import pytest

from revisions.models import Connection, Document, Run, User
from tests.conftest import Api, work
from tests.released.interface import breaks_in_api, breaks_in_commands, commands, missing_from, openapi
from tests.test_deliberate import section, title_in
from workbench import backup

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/contents.json.gz"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def unpacked(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes())


def kept(release, name):
    return json.loads((release / f"{name}.json").read_bytes())


def lost(contents, get):
    answers = contents["answers"]
    now = {path: get(f"/api/v1{path}", headers=contents["headers"]).json() for path in answers}
    # A row's reason is a sentence for people, which is worded when it is asked for.
    return [place for place in missing_from(now, answers) if not re.search(r"/rows/items/\d+/reason$", place)]


@each_release
@pytest.mark.once
@pytest.mark.slow
def test_its_database_opens_whole(release, install, tmp_path):
    contents = json.loads(unpacked(release, "contents.json"))
    (tmp_path / "data").mkdir()
    (tmp_path / "data/workbench.sqlite3").write_bytes(unpacked(release, "workbench.sqlite3"))
    workbench = install(fresh=True, WORKBENCH_SECRET_KEY=contents["secret_key"]).serve()
    with httpx2.Client(base_url=workbench.url, timeout=60) as client:
        assert lost(contents, client.get) == []


@each_release
@pytest.mark.slow
def test_its_backup_opens_whole_and_its_waiting_run_goes_on(release, transactional_db, client, server):
    contents = json.loads(unpacked(release, "contents.json"))
    backup.restore(release / "backup.gz")
    assert lost(contents, client.get) == []
    assert all(Api(client, "owner").get(f"/documents?q={word}")["count"] for word in ("naive", "中文", "notice"))
    client.force_login(User.objects.get(username="owner"))
    pages = [f"/documents/{d.pk}/{part}" for d in Document.objects.all() for part in ("", "lab/", "publications/")]
    pages += [f"/runs/{run.pk}/" for run in Run.objects.all()] + ["/models/", "/activity/", "/preferences/"]
    assert [page for page in pages if client.get(page).status_code != 200] == []
    Connection.objects.update(base_url=server.url)
    server.writer, waiting = lambda request: section(title_in(request)), Run.objects.get(status="waiting")
    Api(client, "owner").post(f"/runs/{waiting.pk}/answer")
    work()
    waiting.refresh_from_db()
    assert waiting.stop_reason == ("rubric_met" if waiting.format == Run.FORMAT else "incompatible")


@each_release
def test_its_record_opens_whole(release, api):
    document = api.upload("/records", "record.json", (release / "record.json").read_bytes())
    assert list(missing_from(api.get(f"/documents/{document['id']}/record"), kept(release, "record"))) == []


@each_release
def test_its_api_and_its_command_are_still_there(release):
    assert list(breaks_in_api(kept(release, "openapi"), openapi())) == []
    assert list(breaks_in_commands(kept(release, "commands"), commands())) == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda paths, schemas: paths["/api/v1/usage"].pop("get"), "usage is gone"),
        (lambda paths, schemas: paths["/api/v1/documents"]["get"]["parameters"].pop(), "query q is gone"),
        (lambda paths, schemas: paths["/api/v1/usage"]["get"].update(operationId="other"), "another operationId"),
        (lambda paths, schemas: schemas["NewDocument"]["required"].append("title"), "title may be missing"),
        (lambda paths, schemas: schemas["RunOptions"]["properties"]["rounds"].update(maximum=5), "rounds takes less"),
        (lambda paths, schemas: schemas["RunOptions"]["properties"]["depth"]["enum"].pop(0), "depth takes less"),
        (lambda paths, schemas: schemas["ManagerOut"]["properties"].pop("reason"), "answer/.*reason is gone"),
        (lambda paths, schemas: schemas["ManagerOut"]["properties"]["state"].update(type="string"), "another type"),
        (lambda paths, schemas: schemas["Avoids"]["properties"].pop("terms"), "terms is gone"),
        (lambda paths, schemas: schemas["ManagerOut"]["properties"].update(more={"type": "string"}), "^$"),
        (lambda paths, schemas: schemas["ManagerOut"]["properties"]["next_action"]["enum"].append("more"), "^$"),
    ],
)
def test_a_break_in_the_api_is_told_from_an_addition(change, fault):
    new = copy.deepcopy(old := kept(RELEASES[0], "openapi"))
    change(new["paths"], new["components"]["schemas"])
    assert re.search(fault, "".join(breaks_in_api(old, new)))


def test_a_break_in_the_command_is_told_from_an_addition():
    new = copy.deepcopy(old := commands())
    new["run"]["--more"], new["check"]["--more"] = new["run"].pop("--json"), new["run"]["--task"]
    assert list(breaks_in_commands(old, new)) == ["/run/--json", "/check/--more is required"]
