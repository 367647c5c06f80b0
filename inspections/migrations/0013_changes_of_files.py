from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("inspections", "0012_changes")]

    operations = [migrations.RenameField("change", "only_adds", "moves_repeats")]
