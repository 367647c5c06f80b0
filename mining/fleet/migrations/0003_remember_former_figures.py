"""The rules for closing defects and for due dates have changed. Keep what 1.0.0 showed, and derive it all again."""

from django.db import migrations
from django.db.models import Max


def remember_and_discard(apps, schema_editor):
    def table(name):
        return schema_editor.quote_name(apps.get_model("reports", name)._meta.db_table)

    # The schema editor runs no statement inside a transaction on MySQL.
    with schema_editor.connection.cursor() as cursor:
        for former, present, columns in (
            ("FormerDefect", "OpenDefect", "inspection_id, phrase_id"),
            ("FormerCrane", "CraneState", "id, due_on"),
        ):
            cursor.execute(f"INSERT INTO {table(former)} ({columns}) SELECT {columns} FROM {table(present)}")
    last = apps.get_model("inspections", "Inspection").objects.aggregate(last=Max("pk"))["last"] or 0
    # Without coverage, pages wait for the new figures instead of showing the old ones meanwhile.
    apps.get_model("reports", "FleetState").objects.update(version=0, coverage={}, upgraded_after=last)


class Migration(migrations.Migration):
    dependencies = [("reports", "0002_kinds_intervals_and_alerts")]

    operations = [migrations.RunPython(remember_and_discard, migrations.RunPython.noop)]
