"""The new columns of a crane's state are derived. Without coverage, pages wait for them instead of showing blanks."""

from django.db import migrations


def discard(apps, schema_editor):
    apps.get_model("reports", "FleetState").objects.update(version=0, coverage={})


class Migration(migrations.Migration):
    dependencies = [("reports", "0004_register_and_look_alikes")]

    operations = [migrations.RunPython(discard, migrations.RunPython.noop)]
