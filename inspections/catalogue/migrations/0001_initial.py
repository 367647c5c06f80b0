from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Phrase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(unique=True)),
                ('text', models.TextField(blank=True)),
                ('note', models.TextField(blank=True)),
                ('clause', models.CharField(blank=True, max_length=200)),
                ('section', models.CharField(blank=True, max_length=20)),
                ('stated', models.BooleanField()),
                ('attribute', models.CharField(blank=True, max_length=20)),
                ('item', models.CharField(blank=True, max_length=64)),
                ('is_defect', models.BooleanField()),
                ('rectified', models.BooleanField()),
            ],
        ),
    ]
