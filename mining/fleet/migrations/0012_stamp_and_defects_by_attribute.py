from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0004_words_of_the_new_items"),
        ("inspections", "0012_changes"),
        ("reports", "0011_catching_up"),
    ]

    operations = [
        migrations.AddField(
            model_name="fleetstate",
            name="stamp",
            field=models.UUIDField(null=True),
        ),
        migrations.AddIndex(
            model_name="opendefect",
            index=models.Index(fields=["attribute", "urgency", "id"], name="reports_ope_attribu_434f45_idx"),
        ),
    ]
