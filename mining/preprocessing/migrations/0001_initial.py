import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('inspections', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Dataset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('options', models.JSONField()),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('records_version', models.BigIntegerField()),
                ('used_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('arrays', models.FileField(upload_to='')),
                ('inspections', models.PositiveIntegerField()),
                ('classified', models.PositiveIntegerField()),
                ('equipment', models.PositiveIntegerField()),
                ('first_date', models.DateField(null=True)),
                ('last_date', models.DateField(null=True)),
                ('verdicts', models.JSONField()),
                ('defective', models.JSONField()),
                ('tested', models.JSONField()),
                ('steps', models.JSONField()),
                ('findings', models.PositiveIntegerField()),
                ('unplaced_findings', models.PositiveIntegerField()),
                ('lists_only_defects', models.BooleanField()),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='CategoricalRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('documents', models.CharField(max_length=80, null=True)),
                ('environment', models.CharField(max_length=80, null=True)),
                ('cab', models.CharField(max_length=80, null=True)),
                ('structure', models.CharField(max_length=80, null=True)),
                ('track', models.CharField(max_length=80, null=True)),
                ('components', models.CharField(max_length=80, null=True)),
                ('electrical', models.CharField(max_length=80, null=True)),
                ('hydraulic', models.CharField(max_length=80, null=True)),
                ('safety_devices', models.CharField(max_length=80, null=True)),
                ('operation_test', models.CharField(max_length=80, null=True)),
                ('verdict', models.CharField(blank=True, max_length=200)),
                ('inspection', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='inspections.inspection')),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='preprocessing.dataset')),
            ],
            options={
                'db_table': 'ycljc_data',
            },
        ),
        migrations.CreateModel(
            name='BooleanRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('documents', models.BooleanField()),
                ('environment', models.BooleanField()),
                ('cab', models.BooleanField()),
                ('structure', models.BooleanField()),
                ('track', models.BooleanField()),
                ('components', models.BooleanField()),
                ('electrical', models.BooleanField()),
                ('hydraulic', models.BooleanField()),
                ('safety_devices', models.BooleanField()),
                ('operation_test', models.BooleanField()),
                ('states', models.CharField(max_length=10)),
                ('inspection', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='inspections.inspection')),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='preprocessing.dataset')),
            ],
            options={
                'db_table': 'ycl_data',
            },
        ),
        migrations.CreateModel(
            name='DatasetItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=80)),
                ('attribute', models.CharField(blank=True, max_length=20)),
                ('name_en', models.TextField()),
                ('name_zh', models.TextField()),
                ('severity', models.PositiveSmallIntegerField()),
                ('major_hazard', models.BooleanField()),
                ('inspections', models.PositiveIntegerField()),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='preprocessing.dataset')),
            ],
        ),
    ]
