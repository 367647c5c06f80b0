import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Hoist',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120, verbose_name='name')),
                ('key', models.CharField(editable=False, max_length=64, unique=True)),
                ('applied_below', models.FloatField(default=1.5, verbose_name='Applied at or below (MPa)')),
                ('released_above', models.FloatField(default=3.0, verbose_name='Released at or above (MPa)')),
                ('shoes_per_disc', models.PositiveSmallIntegerField(default=4, verbose_name='Shoes on each disc')),
                ('last_model_version', models.PositiveIntegerField(default=0, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name='Adjustment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.CharField(blank=True, max_length=10)),
                ('at', models.DateTimeField()),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('hoist', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='adjustments', to='brakelogs.hoist')),
            ],
        ),
        migrations.CreateModel(
            name='Limit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('feature', models.CharField(max_length=200)),
                ('lowest', models.FloatField(null=True)),
                ('highest', models.FloatField(null=True)),
                ('hoist', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='own_limits', to='brakelogs.hoist')),
            ],
        ),
        migrations.CreateModel(
            name='SensorLog',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, max_length=255)),
                ('fingerprint', models.CharField(db_index=True, max_length=64)),
                ('size', models.PositiveIntegerField()),
                ('started', models.DateTimeField(null=True)),
                ('ended', models.DateTimeField(null=True)),
                ('moment', models.DateTimeField()),
                ('summaries', models.BooleanField(default=False)),
                ('label', models.CharField(blank=True, max_length=200)),
                ('label_names', models.JSONField(default=dict)),
                ('notes', models.JSONField(default=list)),
                ('withdrawn', models.BooleanField(default=False)),
                ('hoist', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='logs', to='brakelogs.hoist')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='LogUpload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(upload_to='')),
                ('answers', models.JSONField(default=dict)),
                ('headings', models.CharField(blank=True, max_length=64)),
                ('preview', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('hoist', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='brakelogs.hoist')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('log', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='brakelogs.sensorlog')),
            ],
        ),
        migrations.CreateModel(
            name='LabelSpan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.PositiveIntegerField()),
                ('last', models.PositiveIntegerField()),
                ('label', models.CharField(max_length=80)),
                ('place', models.CharField(blank=True, max_length=10)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('log', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='spans', to='brakelogs.sensorlog')),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64, unique=True)),
                ('fingerprint', models.CharField(max_length=64)),
                ('first', models.PositiveIntegerField()),
                ('log', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='brakelogs.sensorlog')),
            ],
        ),
        migrations.CreateModel(
            name='StoredColumn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=220)),
                ('file', models.FileField(upload_to='')),
                ('log', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='columns', to='brakelogs.sensorlog')),
            ],
        ),
        migrations.AddIndex(
            model_name='sensorlog',
            index=models.Index(fields=['hoist', 'moment'], name='brakelogs_s_hoist_i_ea54e5_idx'),
        ),
    ]
