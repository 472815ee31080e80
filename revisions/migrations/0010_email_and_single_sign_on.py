import uuid

import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Left, Length


def name_the_senders(apps: Apps, editor: object) -> None:
    mark = " (assistant)"
    versions = apps.get_model("revisions", "Version").objects.filter(model__endswith=mark, run=None)
    versions.update(sender=Left("model", Length("model") - len(mark)), model="")


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("revisions", "0009_approvals"),
    ]

    operations = [
        migrations.CreateModel(
            name="Email",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("request", "A colleague asks me for a review"),
                            ("review", "A review that I asked for is done"),
                            ("mention", "A comment mentions or answers me"),
                            ("run", "A long run or batch of mine ends, or a run needs my answer"),
                            ("invitation", "Invitation"),
                            ("reset", "Reset"),
                            ("confirmation", "Confirmation"),
                        ],
                        max_length=20,
                    ),
                ),
                ("address", models.EmailField(db_index=True, max_length=254)),
                (
                    "sealed",
                    models.TextField(
                        help_text="Its subject and body, encrypted, since a link in it may open an account."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("sent", "Sent"), ("failed", "Failed")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("issuer", models.CharField(max_length=500)),
                ("subject", models.CharField(max_length=255)),
            ],
        ),
        migrations.AlterModelOptions(
            name="user",
            options={},
        ),
        migrations.AddField(
            model_name="invitation",
            name="address",
            field=models.EmailField(blank=True, help_text="Where it was emailed to.", max_length=254),
        ),
        migrations.AddField(
            model_name="user",
            name="muted",
            field=models.JSONField(default=list, help_text="The kinds of email that they don't want."),
        ),
        migrations.AddField(
            model_name="version",
            name="sender",
            field=models.CharField(blank=True, help_text="The assistant in another tool that sent it.", max_length=60),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(("email", ""), _negated=True), fields=("email",), name="one_address_each"
            ),
        ),
        migrations.AddField(
            model_name="email",
            name="document",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="revisions.document"
            ),
        ),
        migrations.AddField(
            model_name="email",
            name="invitation",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="email", to="revisions.invitation"
            ),
        ),
        migrations.AddField(
            model_name="email",
            name="person",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="emails",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="email",
            name="workspace",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="revisions.workspace"
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="identities", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddIndex(
            model_name="email",
            index=models.Index(fields=["status", "due_at"], name="emails_to_send"),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("issuer", "subject"), name="one_account_an_identity"),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("issuer", "user"), name="one_identity_an_account"),
        ),
        migrations.RunPython(name_the_senders, migrations.RunPython.noop),
    ]
