import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('brakelogs', '0001_initial'),
        ('trees', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='BrakeModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('stored_rulebook', models.TextField()),
                ('accuracy', models.FloatField(null=True)),
                ('baseline', models.FloatField()),
                ('active_for', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='brakelogs.hoist')),
                ('hoist', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='brake_models', to='brakelogs.hoist')),
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='brake_model', to='trees.treerun')),
            ],
        ),
        migrations.CreateModel(
            name='Diagnosis',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('basis', models.CharField(max_length=64)),
                ('counts', models.JSONField()),
                ('pause', models.PositiveIntegerField()),
                ('present_status', models.CharField(max_length=10)),
                ('verdicts', models.FileField(upload_to='')),
                ('digest', models.FileField(upload_to='')),
                ('wear', models.TextField()),
                ('log', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='diagnosis', to='brakelogs.sensorlog')),
                ('model', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='diagnoses', to='brakes.brakemodel')),
            ],
        ),
        migrations.CreateModel(
            name='Episode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.CharField(blank=True, max_length=10)),
                ('label', models.CharField(blank=True, max_length=200)),
                ('channel', models.CharField(blank=True, max_length=200)),
                ('side', models.CharField(blank=True, max_length=5)),
                ('limit', models.FloatField(null=True)),
                ('peak', models.FloatField(null=True)),
                ('first', models.PositiveIntegerField()),
                ('last', models.PositiveIntegerField()),
                ('first_row', models.PositiveIntegerField()),
                ('last_row', models.PositiveIntegerField()),
                ('started', models.DateTimeField(null=True)),
                ('ended', models.DateTimeField(null=True)),
                ('moment', models.DateTimeField(db_index=True)),
                ('readings', models.PositiveIntegerField()),
                ('acknowledged_at', models.DateTimeField(null=True)),
                ('note', models.CharField(blank=True, max_length=500)),
                ('acknowledged_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('log', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='episodes', to='brakelogs.sensorlog')),
            ],
        ),
        migrations.CreateModel(
            name='Pretreatment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('options', models.JSONField()),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('file', models.FileField(upload_to='')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('hoist', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pretreatments', to='brakelogs.hoist')),
            ],
        ),
        migrations.AddField(
            model_name='brakemodel',
            name='pretreatment',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='brake_models', to='brakes.pretreatment'),
        ),
        migrations.AddConstraint(
            model_name='brakemodel',
            constraint=models.UniqueConstraint(fields=('hoist', 'version'), name='one_brake_model_a_version'),
        ),
    ]
