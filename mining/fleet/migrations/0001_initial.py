import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalogue', '0001_initial'),
        ('inspections', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='FleetState',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.BigIntegerField(default=0)),
                ('refreshed_at', models.DateTimeField(null=True)),
                ('coverage', models.JSONField(default=dict)),
                ('backtest', models.JSONField(default=dict)),
                ('counts', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='CraneState',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=410, verbose_name='equipment code')),
                ('standing', models.CharField(choices=[('in_service', 'In service'), ('retired', 'Retired')], max_length=10)),
                ('equipment_type', models.CharField(max_length=200, verbose_name='crane type')),
                ('owner', models.CharField(max_length=200, verbose_name='owner')),
                ('maker', models.CharField(max_length=200, verbose_name='maker')),
                ('made_on', models.DateField(null=True)),
                ('inspections', models.PositiveIntegerField()),
                ('last_date', models.DateField(null=True)),
                ('last_verdict', models.CharField(max_length=200)),
                ('due_on', models.DateField(null=True)),
                ('open_defects', models.PositiveIntegerField()),
                ('open_hazards', models.PositiveIntegerField()),
                ('risk', models.FloatField(null=True)),
                ('reasons', models.JSONField(null=True)),
                ('check_first', models.JSONField(null=True)),
            ],
            options={
                'indexes': [models.Index(fields=['standing', 'code', 'id'], name='reports_cra_standin_8e0b7c_idx'), models.Index(fields=['standing', 'last_date', 'id'], name='reports_cra_standin_7f970d_idx'), models.Index(fields=['standing', 'due_on', 'id'], name='reports_cra_standin_73d8fb_idx'), models.Index(fields=['standing', 'open_defects', 'id'], name='reports_cra_standin_1353ab_idx'), models.Index(fields=['standing', 'risk', 'id'], name='reports_cra_standin_b994f2_idx')],
            },
        ),
        migrations.CreateModel(
            name='Merge',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('alias', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='inspections.equipment')),
                ('into', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='inspections.equipment')),
            ],
        ),
        migrations.CreateModel(
            name='OpenDefect',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('since', models.DateField(null=True)),
                ('deadline', models.DateField(db_index=True, null=True)),
                ('times', models.PositiveIntegerField(db_index=True)),
                ('urgency', models.IntegerField(db_index=True)),
                ('is_graded', models.BooleanField()),
                ('crane', models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='reports.cranestate')),
                ('inspection', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='inspections.inspection')),
                ('phrase', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='catalogue.phrase')),
            ],
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('dimension', models.CharField(choices=[('fleet', 'All records'), ('equipment_type', 'Crane type'), ('owner', 'Owner'), ('maker', 'Maker'), ('age', 'Age when inspected'), ('year', 'Year'), ('month', 'Month')], max_length=16)),
                ('name', models.CharField(max_length=200)),
                ('inspections', models.PositiveIntegerField()),
                ('reinspections', models.PositiveIntegerField()),
                ('rated', models.PositiveIntegerField()),
                ('defective', models.PositiveIntegerField()),
                ('rate', models.FloatField(null=True)),
                ('cranes', models.PositiveIntegerField()),
                ('figures', models.JSONField()),
            ],
            options={
                'indexes': [models.Index(fields=['dimension', 'name', 'id'], name='reports_seg_dimensi_200407_idx'), models.Index(fields=['dimension', 'inspections', 'id'], name='reports_seg_dimensi_cc247c_idx'), models.Index(fields=['dimension', 'rate', 'id'], name='reports_seg_dimensi_e76dec_idx')],
            },
        ),
        migrations.CreateModel(
            name='Closure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('identity', models.BigIntegerField()),
                ('closed_on', models.DateField(verbose_name='put right on')),
                ('person', models.CharField(max_length=150, verbose_name='confirmed by')),
                ('note', models.CharField(blank=True, max_length=1000, verbose_name='note')),
                ('phrase', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='catalogue.phrase')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('identity', 'phrase'), name='one_closure_a_defect')],
            },
        ),
    ]
