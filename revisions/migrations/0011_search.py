import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from revisions.engine.text.searching import entries
from revisions.services.exclusion import allow_pauses

INDEX = {
    "sqlite": [
        # It keeps no copy of the keys, and no positions. To this tokeniser, whatever isn't ASCII is a letter.
        "CREATE VIRTUAL TABLE search_index USING fts5(keys, content='', detail=none, columnsize=0, tokenize=ascii)",
        """CREATE TRIGGER search_index_add AFTER INSERT ON revisions_searchentry BEGIN
           INSERT INTO search_index(rowid, keys) VALUES (new.id, new.keys); END""",
        """CREATE TRIGGER search_index_remove AFTER DELETE ON revisions_searchentry BEGIN
           INSERT INTO search_index(search_index, rowid, keys) VALUES ('delete', old.id, old.keys); END""",
    ],
    "postgresql": [
        # Every search would read through a list of pending keys, so that is kept short.
        """CREATE INDEX search_index ON revisions_searchentry
           USING gin (array_to_tsvector(string_to_array(keys, ' '))) WITH (gin_pending_list_limit = 256)"""
    ],
}


def make_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in INDEX[editor.connection.vendor]:
        editor.execute(statement)


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "sqlite":
        editor.execute("DROP TABLE search_index")


def fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    allow_pauses()
    table = apps.get_model("revisions", "SearchEntry")

    def add(text: str, without: str = "", **about: object) -> None:
        table.objects.bulk_create((table(**about, **entry._asdict()) for entry in entries(text, without)), 100)

    documents = apps.get_model("revisions", "Document").objects.values_list("pk", "title", "edition__task")
    for id, title, task in documents.iterator(100):
        add(title, document_id=id, source="title")
        add(task or "", document_id=id, source="task")
    versions = apps.get_model("revisions", "Version").objects.order_by()
    for id, number, text, before in versions.values_list("document", "number", "text", "parent__text").iterator(20):
        add(text, before or "", document_id=id, source="text", version=number)
    editor.connection.check_constraints()  # PostgreSQL makes no index on a table with checks pending.


class Migration(migrations.Migration):
    dependencies = [
        ("revisions", "0010_email_and_single_sign_on"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "source",
                    models.CharField(choices=[("title", "Title"), ("task", "Task"), ("text", "Text")], max_length=10),
                ),
                ("version", models.PositiveIntegerField(null=True)),
                ("text", models.TextField()),
                ("folded", models.TextField()),
                ("keys", models.TextField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="revisions.document"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["workspace", "-updated_at", "id"], name="documents_in_any_place"),
        ),
        migrations.RunPython(make_index, drop_index),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
