"""The table is derived. Without coverage, pages wait for it instead of showing an empty one."""

from django.db import migrations, models


def discard(apps, schema_editor):
    apps.get_model("reports", "FleetState").objects.update(version=0, coverage={})


class Migration(migrations.Migration):
    dependencies = [("reports", "0007_breakdown_risk")]

    operations = [
        migrations.AddField("fleetstate", "table", models.FileField(blank=True, upload_to="")),
        migrations.RunPython(discard, migrations.RunPython.noop),
    ]
