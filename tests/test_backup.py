import gzip
import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from revisions import migrations
from revisions.engine.base.refusals import Conflict, Invalid
from revisions.models import (
    Run,
    User,
    Workspace,
)
from revisions.runtime import leases
from tests.conftest import Doc
from tests.released.every_feature import empty_tables, stored_tables, use_every_feature
from workbench import backup, installation, schema


def everything():
    return {table.__name__: list(table.objects.order_by("pk").values()) for table in stored_tables()}


@pytest.fixture
def file(api, model, tmp_path):
    api.document("clear", draft="Fine.")
    return backed_up(tmp_path / "all.backup")


def backed_up(path):
    with path.open("wb") as out:
        backup.back_up(out)
    return path


def test_every_table_comes_back_as_it_was_and_what_it_replaces_is_kept(api, model, owner, site, tmp_path):
    use_every_feature(api, model, owner, site)
    file, before = backed_up(tmp_path / "all.backup"), everything()
    assert empty_tables() == []
    api.document("clear", draft="Later.", start=False)
    later = everything()
    with pytest.raises(Conflict, match="--replace"):
        backup.restore(file)
    assert backup.restore(file, replacing=lambda: (tmp_path / "former").open("wb")) == sum(map(len, before.values()))
    assert everything() == before
    backup.restore(tmp_path / "former", replacing=io.BytesIO)
    assert everything() == later


def test_what_was_replaced_is_on_disk_even_if_the_command_is_then_interrupted(file, monkeypatch, settings, tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(backup, "migrate_to", interrupt)
    with pytest.raises(KeyboardInterrupt):
        installation.restore(file, replace=True)
    assert len(list(tmp_path.glob("replaced-*.backup"))) == 1


def test_starting_does_not_wait_for_a_backup(transactional_db):
    with ThreadPoolExecutor() as pool, schema.schema_lock():
        assert pool.submit(schema.migrate).exception(timeout=20) is None


def edited(change):
    return lambda data: gzip.compress(change(gzip.decompress(data).decode()).encode())


def without_users(text):
    return "".join(line for line in text.splitlines(keepends=True) if "md5$" not in line)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-20], "cut short"),
        (lambda data: data[:-6] + b"\0\0" + data[-4:], "cut short"),
        (lambda data: b"", "isn't a backup"),
        (lambda data: b"SQLite format 3\0", "isn't a backup"),
        (edited(lambda text: text[:50]), "isn't a backup"),
        (edited(lambda text: text.removesuffix('{"end": true}\n')), "damaged|didn't read back"),
        (edited(lambda text: text.replace("+00:00", "+01:00")), "didn't read back"),
        (edited(lambda text: text.replace('"format": 1', '"format": 2', 1)), "newer release"),
        (edited(lambda text: text.replace('"migration": "', '"migration": "9', 1)), "newer release"),
        (edited(lambda text: text.replace('"table": "call"', '"table": "other"')), "damaged"),
        (edited(without_users), "damaged"),
    ],
)
def test_a_damaged_backup_is_refused_and_changes_nothing(file, api, damage, message):
    file.write_bytes(damage(file.read_bytes()))
    api.post("/preferences", text="Later.")
    before = everything()
    with pytest.raises(Invalid, match=message):
        backup.restore(file, replacing=io.BytesIO)
    assert everything() == before


def test_a_run_that_was_under_way_carries_on_under_a_new_lease(api, model, tmp_path):
    doc = Doc(api, api.post("/documents", task="Write.", criteria=["clear"], draft="Fine.")["id"])
    held = leases.claim(doc.run["id"])
    backup.restore(backed_up(tmp_path / "b"), replacing=io.BytesIO)
    with pytest.raises(leases.LeaseLost):
        leases.hold(held, 1, has_progressed=False)
    assert (doc.work().run["status"], Run.objects.count()) == ("done", 1)


LATER = """
from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("revisions", "{}")]
    operations = [migrations.RunSQL("UPDATE revisions_user SET username = 'upgraded'", migrations.RunSQL.noop)]
"""


def test_a_backup_of_an_older_schema_is_upgraded_as_it_is_restored(owner, settings, monkeypatch, tmp_path):
    file, now = backed_up(tmp_path / "old.backup"), schema.applied_migration()
    shutil.copytree(Path(migrations.__file__).parent, tmp_path / "next_release")
    (tmp_path / "next_release/9999_later.py").write_text(LATER.format(now))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"revisions": "next_release"}
    try:
        schema.migrate()
        with pytest.raises(Conflict, match="empty one"):
            backup.restore(file, replacing=io.BytesIO)
        User.objects.all().delete(), Workspace.objects.all().delete()
        backup.restore(file)
        assert (schema.applied_migration(), User.objects.get().username) == ("9999_later", "upgraded")
    finally:
        MigrationRecorder(connection).record_unapplied("revisions", "9999_later")


def test_a_database_from_a_newer_release_is_left_alone(transactional_db):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("revisions", "9999_future")
    try:
        with pytest.raises(Invalid, match="newer release"):
            schema.migrate()
    finally:
        recorder.record_unapplied("revisions", "9999_future")
