import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Block',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('table', models.CharField(choices=[('records', 'Records'), ('cranes', 'Cranes')], max_length=10)),
                ('number', models.PositiveIntegerField()),
                ('reading', models.UUIDField(default=uuid.uuid4)),
                ('changed', models.JSONField(default=list)),
                ('file', models.FileField(blank=True, upload_to='')),
                ('stamp', models.UUIDField(default=uuid.uuid4)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('table', 'number'), name='one_block_of_a_number')],
            },
        ),
    ]
