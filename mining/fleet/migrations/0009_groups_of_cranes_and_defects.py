"""The new columns are derived. Without coverage, pages wait for them instead of finding every group empty."""

from django.db import migrations, models


def discard(apps, schema_editor):
    apps.get_model("reports", "FleetState").objects.update(version=0, coverage={})


class Migration(migrations.Migration):
    dependencies = [("reports", "0008_table_of_inspections")]

    operations = [
        migrations.AddField("cranestate", "group_keys", models.TextField(blank=True, default="")),
        migrations.AddField("cranestate", "kept_groups", models.TextField(blank=True, default="")),
        migrations.AddField("opendefect", "attribute", models.CharField(blank=True, default="", max_length=20)),
        migrations.AddField("opendefect", "group_keys", models.TextField(blank=True, default="")),
        migrations.AddField("opendefect", "item_key", models.CharField(default="", max_length=64)),
        migrations.AddIndex(
            "opendefect", models.Index(fields=["item_key", "urgency", "id"], name="reports_ope_item_ke_2c00f4_idx")
        ),
        migrations.RunPython(discard, migrations.RunPython.noop),
    ]
