import re
from collections import defaultdict
from typing import Any

from django.db import migrations, models

FIELDS: dict[str, "models.Field[Any, Any]"] = {
    "stage": models.CharField(default="", max_length=20),
    "round": models.PositiveSmallIntegerField(null=True),
    "after_citing": models.BooleanField(default=False),
    "subject": models.CharField(blank=True, max_length=40),
    "attempt": models.PositiveSmallIntegerField(null=True),
    "action": models.CharField(blank=True, max_length=60),
}


def columns(path: str, flow: str) -> dict[str, Any]:
    round_, stage, *rest = path.split("/")
    first = rest[0] if rest else ""
    is_a_section = stage == "draft" and re.fullmatch(r"s\d+", first)
    subject = rest.pop(0) if is_a_section or (first.isdigit() and (stage == "research" or flow == "lab")) else ""
    attempt = int(rest.pop(0)) if is_a_section and rest and rest[0].isdigit() else None
    return {
        "stage": stage,
        "round": None if round_ == "end" else int(round_.removesuffix("c")),
        "after_citing": round_.endswith("c"),
        "subject": subject,
        "attempt": attempt,
        "action": rest[-1] if rest else "",
    }


def fill_in(apps: Any, schema_editor: Any) -> None:
    for name in ("Step", "Call"):
        rows = apps.get_model("revisions", name).objects
        # Most runs have the same few paths, so rows are changed in groups.
        groups = defaultdict(list)
        for id, path, flow in rows.order_by().values_list("pk", "path", "run__flow").iterator():
            groups[path, flow].append(id)
        for (path, flow), ids in groups.items():
            for start in range(0, len(ids), 500):
                rows.filter(pk__in=ids[start : start + 500]).update(**columns(path, flow))


class Migration(migrations.Migration):
    dependencies = [
        ("revisions", "0003_position_biased"),
    ]

    operations = [
        *(
            migrations.AddField(model_name=model, name=name, field=field.clone())
            for model in ("step", "call")
            for name, field in FIELDS.items()
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
