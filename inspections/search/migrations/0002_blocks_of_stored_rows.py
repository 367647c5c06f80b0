from django.db import migrations
from django.db.models import Max

BLOCK_IDS = 1 << 16


def add_blocks(apps, schema_editor):
    """With no file, a block is read from its table. A crane's state has the id of its equipment."""
    block = apps.get_model("search", "Block")
    for table, model in (("records", "Inspection"), ("cranes", "Equipment")):
        last = apps.get_model("inspections", model).objects.aggregate(last=Max("pk"))["last"]
        for number in range(last // BLOCK_IDS + 1 if last else 0):
            block.objects.create(table=table, number=number)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial"), ("inspections", "0011_kept_groups")]

    operations = [migrations.RunPython(add_blocks, migrations.RunPython.noop)]
