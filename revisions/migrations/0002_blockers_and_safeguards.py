from typing import Any

import django.db.models.deletion
from django.db import migrations, models

UNPROVED = {
    "code": "judge_untested",
    "detail": "No model that is known to have tested sound has read it. Critique and compare it again.",
}


def hold_what_waits(apps: Any, schema_editor: Any) -> None:
    """Earlier verdicts don't say which server gave them, so none counts unread."""
    apps.get_model("revisions", "Manager").objects.filter(review_status__in=["none", "pending"]).update(
        blockers=[UNPROVED]
    )


class Migration(migrations.Migration):
    dependencies = [
        ("revisions", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="manager",
            name="unanswered",
        ),
        migrations.AddField(
            model_name="batch",
            name="losses",
            field=models.JSONField(default=list, help_text="What may have been misread in the file."),
        ),
        migrations.AddField(
            model_name="comparison",
            name="concerns",
            field=models.JSONField(default=list, help_text="The blockers that code found in the changes."),
        ),
        migrations.AddField(
            model_name="comparison",
            name="server",
            field=models.CharField(blank=True, help_text="As on a critique.", max_length=500),
        ),
        migrations.AddField(
            model_name="critique",
            name="server",
            field=models.CharField(
                blank=True, help_text="The model's. A test counts for one server only.", max_length=500
            ),
        ),
        migrations.AddField(
            model_name="destination",
            name="enabled",
            field=models.BooleanField(default=True, help_text="Until it answers 410, Gone."),
        ),
        migrations.AddField(
            model_name="document",
            name="next_run",
            field=models.JSONField(default=dict, help_text="The options that were chosen for a run yet to be started."),
        ),
        migrations.AddField(
            model_name="manager",
            name="blockers",
            field=models.JSONField(default=list, help_text="Of the text on offer, for lists. A run leaves them stale."),
        ),
        migrations.AddField(
            model_name="run",
            name="after",
            field=models.JSONField(default=list, help_text="The ids of the runs that have to end before it begins."),
        ),
        migrations.AddField(
            model_name="user",
            name="resets",
            field=models.PositiveIntegerField(
                default=0, help_text="Links made to reset the password. Only the last works."
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="clashes",
            field=models.JSONField(default=list, help_text="Sentences that a colleague had changed in another way."),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="connection",
            field=models.ForeignKey(
                help_text="Null once it has been removed.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="assignments",
                to="revisions.connection",
            ),
        ),
        migrations.AlterField(
            model_name="run",
            name="format",
            field=models.PositiveIntegerField(default=8),
        ),
        migrations.AlterField(
            model_name="version",
            name="unsourced",
            field=models.BooleanField(default=False, help_text="It has a figure, date or link of no input."),
        ),
        migrations.RunPython(hold_what_waits, migrations.RunPython.noop),
    ]
