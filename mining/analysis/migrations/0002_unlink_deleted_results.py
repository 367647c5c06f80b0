"""Jobs no longer lead to datasets, runs and trees that were deleted before this release."""

from django.db import migrations

KINDS = {"datasets": "preprocessing.Dataset", "rules": "associations.AssociationRun", "trees": "trees.TreeRun"}


def unlink(apps, schema_editor):
    jobs = apps.get_model("jobs", "Job").objects
    for folder, model in KINDS.items():
        stored = set(map(str, apps.get_model(model).objects.values_list("pk", flat=True)))
        for pk, url in list(jobs.filter(result_url__startswith=f"/{folder}/").values_list("pk", "result_url")):
            if url.split("/")[2] not in stored:
                jobs.filter(pk=pk).update(result_url="")


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial"), ("jobs", "0002_unhurried_jobs")]
    operations = [migrations.RunPython(unlink, migrations.RunPython.noop)]
