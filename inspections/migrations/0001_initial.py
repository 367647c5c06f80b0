import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalogue', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Checklist',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(unique=True)),
                ('phrases', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='KnownValue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(unique=True)),
                ('field', models.CharField(db_index=True, max_length=20)),
                ('text', models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name='RecordsState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.BigIntegerField(default=0)),
                ('inspections', models.BigIntegerField(default=0)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='RememberedAnswers',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('signature', models.CharField(max_length=64, unique=True)),
                ('answers', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(blank=True, upload_to='')),
                ('size', models.BigIntegerField(default=0)),
                ('checksum', models.CharField(blank=True, db_index=True, max_length=64)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('status', models.CharField(choices=[('draft', 'Not imported yet'), ('imported', 'Imported'), ('withdrawn', 'Withdrawn')], default='draft', max_length=10)),
                ('answers', models.JSONField(default=dict)),
                ('batch', models.UUIDField(db_index=True, null=True)),
                ('sequence', models.BigIntegerField(null=True)),
                ('reading_key', models.BigIntegerField(null=True)),
                ('retracts', models.BigIntegerField(null=True)),
                ('lists_only_defects', models.BooleanField(default=False)),
                ('new', models.PositiveIntegerField(default=0)),
                ('same', models.PositiveIntegerField(default=0)),
                ('changed', models.PositiveIntegerField(default=0)),
                ('duplicates', models.PositiveIntegerField(default=0)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Equipment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(unique=True)),
                ('code', models.CharField(max_length=410, verbose_name='equipment code')),
                ('retired_on', models.DateField(blank=True, null=True, verbose_name='retired on')),
                ('merged_into', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='aliases', to='inspections.equipment')),
            ],
        ),
        migrations.CreateModel(
            name='Inspection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.CharField(blank=True, db_default='', default='', max_length=255)),
                ('sheet', models.CharField(blank=True, db_default='', default='', max_length=200)),
                ('row', models.PositiveIntegerField()),
                ('identity', models.BigIntegerField(db_index=True)),
                ('content', models.BigIntegerField()),
                ('is_current', models.BooleanField(db_default=True, default=True)),
                ('report_no', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='report number')),
                ('equipment_code', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='equipment code')),
                ('registration_code', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='registration code')),
                ('certificate_no', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='certificate number')),
                ('internal_no', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='internal number')),
                ('owner', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='owner')),
                ('maker', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='maker')),
                ('equipment_type', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='crane type')),
                ('capacity', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='rated capacity')),
                ('span', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='span')),
                ('made_on', models.DateField(blank=True, null=True, verbose_name='made on')),
                ('date', models.DateField(blank=True, db_index=True, null=True, verbose_name='inspection date')),
                ('kind', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='kind of inspection')),
                ('is_reinspection', models.BooleanField(db_default=False, default=False)),
                ('verdict', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='verdict')),
                ('verdict_text', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='verdict as typed')),
                ('deadline', models.DateField(blank=True, null=True, verbose_name='rectification deadline')),
                ('reinspection_result', models.CharField(blank=True, db_default='', default='', max_length=200, verbose_name='re-inspection result')),
                ('rectified', models.BooleanField(db_default=False, default=False)),
                ('results', models.CharField(max_length=10)),
                ('item_results', models.TextField(blank=True, db_default='', default='')),
                ('checklist', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.checklist')),
                ('equipment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='inspections', to='inspections.equipment')),
                ('replaces', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.inspection')),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='inspections.upload')),
            ],
            options={
                'db_table': 'xcjy_data',
            },
        ),
        migrations.CreateModel(
            name='Finding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('row', models.PositiveIntegerField()),
                ('phrase', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='findings', to='catalogue.phrase')),
                ('inspection', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='findings', to='inspections.inspection')),
            ],
        ),
        migrations.CreateModel(
            name='Understanding',
            fields=[
                ('upload', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='understanding', serialize=False, to='inspections.upload')),
                ('preview', models.JSONField()),
                ('is_ready', models.BooleanField()),
                ('changes', models.JSONField(default=list)),
                ('findings', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Repeat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.CharField(blank=True, db_default='', default='', max_length=255)),
                ('sheet', models.CharField(blank=True, db_default='', default='', max_length=200)),
                ('row', models.PositiveIntegerField()),
                ('is_duplicate', models.BooleanField()),
                ('inspection', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='repeats', to='inspections.inspection')),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='inspections.upload')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
