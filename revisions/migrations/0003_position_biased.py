from typing import Any

from django.db import migrations


def rename_in_answers(apps: Any, schema_editor: Any) -> None:
    for test in apps.get_model("revisions", "JudgeTest").objects.exclude(answers=[]):
        for answer in test.answers:
            answer["position_biased"] = answer.pop("followed_the_slot")
        test.save(update_fields=["answers"])


class Migration(migrations.Migration):
    dependencies = [
        ("revisions", "0002_blockers_and_safeguards"),
    ]

    operations = [
        migrations.RunPython(rename_in_answers, migrations.RunPython.noop),
    ]
