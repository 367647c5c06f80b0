from django.db import migrations

GUESS = "The worker stopped while running it, which can mean that the server ran out of memory."
UNKNOWN = "The worker stopped without saying why. The server's log may show the cause."


def reword(apps, schema_editor):
    for job in apps.get_model("jobs", "Job").objects.filter(status="failed", error__isnull=False):
        reason = job.error["values"].get("reason")
        if isinstance(reason, dict) and reason["template"] == GUESS:
            reason["template"] = UNKNOWN
            job.save(update_fields=["error"])


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_unhurried_jobs")]

    operations = [migrations.RunPython(reword, migrations.RunPython.noop)]
