"""A job names its task by module, and two modules have moved since release 1.0.0."""

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace

MOVED = {"inspections.tasks.": "inspections.uploads.tasks.", "mining.reports.tasks.": "mining.fleet.tasks."}


def rename_tasks(apps, schema_editor):
    for former, present in MOVED.items():
        jobs = apps.get_model("jobs", "Job").objects.filter(task__startswith=former)
        jobs.update(task=Replace("task", Value(former), Value(present)))


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_claim_no_cause")]

    operations = [migrations.RunPython(rename_tasks, migrations.RunPython.noop)]
