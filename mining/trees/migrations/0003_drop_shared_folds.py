"""A training job now evaluates all its own folds, so the jobs and results that it offered to other workers go."""

from django.db import migrations


def delete_fold_jobs(apps, schema_editor):
    apps.get_model("jobs", "Job").objects.filter(task="mining.trees.tasks.evaluate_fold").delete()


class Migration(migrations.Migration):
    dependencies = [("trees", "0002_hazards_without_a_leaf"), ("jobs", "0001_initial")]

    operations = [
        migrations.RunPython(delete_fold_jobs, migrations.RunPython.noop),
        migrations.DeleteModel(name="FoldResult"),
    ]
