from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("signals", "0002_among_findings"),
    ]

    operations = [
        migrations.AddField(
            model_name="lastsearch",
            name="funnel",
            field=models.TextField(blank=True, default=""),
        ),
    ]
