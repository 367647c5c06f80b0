"""The tables of inspections gain columns and a census, and are derived again."""

from django.db import migrations, models


def discard(apps, schema_editor):
    apps.get_model("reports", "FleetState").objects.update(version=0, coverage={}, table="", self_check_table="")


class Migration(migrations.Migration):
    dependencies = [("reports", "0010_table_of_self_checks")]

    operations = [
        migrations.AddField("fleetstate", "caught_up_to", models.BigIntegerField(default=0)),
        migrations.AddField("fleetstate", "modelled_version", models.BigIntegerField(default=0)),
        migrations.AddField("fleetstate", "modelled_at", models.DateTimeField(null=True)),
        migrations.AddField("fleetstate", "census", models.FileField(blank=True, upload_to="")),
        migrations.AddField("fleetstate", "patch", models.FileField(blank=True, upload_to="")),
        migrations.AddField("fleetstate", "patched_records", models.PositiveIntegerField(default=0)),
        migrations.RunPython(discard, migrations.RunPython.noop),
    ]
