from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('reliability', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='precursor',
            name='one_crane_in',
            field=models.PositiveSmallIntegerField(db_default=1, default=1),
        ),
    ]
