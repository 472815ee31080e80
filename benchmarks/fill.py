"""Fills the installation that the environment names with 10,000 documents, one of them with 500 versions."""

import uuid

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.rig import FILLER
from workbench import celery  # noqa: F401  Sets Django up.

# isort: split
from revisions.engine.rubrics.criteria_lines import read_lines
from revisions.models import Activity, Call, Document, Edition, Manager, Run, Step, User, Version
from revisions.services.documents import create_document
from revisions.services.review import decide
from revisions.services.versions import write_version

DOCUMENTS, WITH_CALLS, VERSIONS = 10_000, 1000, 500


def copy(row, **changes):
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return type(row)(**{**fields, "id": uuid.uuid4(), **changes})


@transaction.atomic
def copy_the_first_document():
    """It has been through a real run, so the copies have runs too, and the newest have steps and calls."""
    first = Document.objects.get()
    run = first.runs.get()
    owned = [first.manager, first.versions.first(), *first.activity.all()]
    of_the_run = [*run.steps.all(), *run.calls.all()]
    for made in range(0, DOCUMENTS, 100):
        newest = made >= DOCUMENTS - WITH_CALLS
        rows = []
        for _ in range(100):
            id = uuid.uuid4()
            edition, new_run = copy(first.edition, document_id=id), copy(run, document_id=id)
            rows += [copy(first, id=id, edition_id=edition.id, updated_at=timezone.now()), edition, new_run]
            rows += [copy(row, document_id=id) for row in owned] + [
                copy(row, run_id=new_run.id) for row in of_the_run if newest
            ]
        for table in (Document, Edition, Manager, Version, Activity, Run, Step, Call):
            table.objects.bulk_create(row for row in rows if isinstance(row, table))


def long_history():
    author = User.objects.get()
    text, criteria = "\n\n".join([FILLER] * 4), read_lines(["clear", "under 600 words"])
    workspace = author.memberships.get().workspace
    document = create_document(workspace=workspace, author=author, task="Edit.", criteria=criteria, draft=text)
    for number in range(2, VERSIONS + 1):
        write_version(document, author=author, text=f"{text} Take {number}.", parent=number - 1)
        if number < VERSIONS:
            decide(document, author=author, action="accept", version=number)
    return document


if __name__ == "__main__":
    copy_the_first_document()
    print(long_history().pk)
    if connection.vendor == "postgresql":
        connection.cursor().execute(
            "VACUUM ANALYZE"
        )  # As its autovacuum would have, over the time that this stands for.
