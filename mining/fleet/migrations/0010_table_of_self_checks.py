"""Groups' figures are now counted from the tables of inspections, which are derived again."""

from django.db import migrations, models


def discard(apps, schema_editor):
    apps.get_model("reports", "FleetState").objects.update(version=0, coverage={})


class Migration(migrations.Migration):
    dependencies = [("reports", "0009_groups_of_cranes_and_defects")]

    operations = [
        migrations.AddField("fleetstate", "self_check_table", models.FileField(blank=True, upload_to="")),
        migrations.DeleteModel("Segment"),
        migrations.RunPython(discard, migrations.RunPython.noop),
    ]
