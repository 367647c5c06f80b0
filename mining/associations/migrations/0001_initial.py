import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('preprocessing', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='SiteThresholds',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('min_support', models.FloatField(default=0.05)),
                ('min_confidence', models.FloatField(default=0.6)),
            ],
        ),
        migrations.CreateModel(
            name='AssociationRun',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('used_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('level', models.CharField(choices=[('attribute', 'By attribute (the ten sections of an inspection)'), ('item', 'By item (each particular fault)')], max_length=10)),
                ('min_support', models.FloatField()),
                ('min_confidence', models.FloatField()),
                ('limits', models.JSONField()),
                ('itemsets', models.PositiveIntegerField()),
                ('rule_count', models.PositiveIntegerField()),
                ('standings', models.JSONField()),
                ('found_items', models.JSONField()),
                ('evidence', models.FileField(upload_to='')),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='association_runs', to='preprocessing.dataset')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('by', models.CharField(choices=[('period', 'Periods'), ('owner', 'Owners'), ('maker', 'Makers'), ('equipment_type', 'Crane types')], max_length=20)),
                ('first', models.JSONField()),
                ('second', models.JSONField()),
                ('first_inspections', models.PositiveIntegerField()),
                ('second_inspections', models.PositiveIntegerField()),
                ('differences', models.JSONField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='associations.associationrun')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rule_key', models.BigIntegerField(unique=True)),
                ('status', models.CharField(choices=[('confirmed', 'Confirmed'), ('obvious', 'Obvious'), ('dismissed', 'Dismissed')], max_length=10)),
                ('note', models.TextField(blank=True)),
                ('marked_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='AssociationRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('key', models.BigIntegerField()),
                ('antecedents', models.TextField()),
                ('consequent', models.CharField(max_length=80)),
                ('length', models.PositiveSmallIntegerField()),
                ('count', models.PositiveIntegerField()),
                ('antecedent_count', models.PositiveIntegerField()),
                ('consequent_count', models.PositiveIntegerField()),
                ('support', models.FloatField()),
                ('confidence', models.FloatField()),
                ('lift', models.FloatField()),
                ('tested', models.PositiveIntegerField()),
                ('tested_antecedent', models.PositiveIntegerField()),
                ('tested_consequent', models.PositiveIntegerField()),
                ('tested_confidence', models.FloatField()),
                ('tested_lift', models.FloatField()),
                ('standing', models.CharField(choices=[('trusted', 'Trusted'), ('mixed', 'Only a product of mixing'), ('repeats', 'Rests on repeat inspections'), ('slight', 'Only a slight link'), ('adds_nothing', 'Adds nothing to a shorter rule'), ('chance', 'Could be chance')], max_length=12)),
                ('p_value', models.FloatField()),
                ('shorter', models.TextField()),
                ('within_type', models.CharField(blank=True, choices=[('holds', 'Holds'), ('unclear', 'Too few to tell'), ('vanishes', 'Vanishes')], max_length=10)),
                ('within_owner', models.CharField(blank=True, choices=[('holds', 'Holds'), ('unclear', 'Too few to tell'), ('vanishes', 'Vanishes')], max_length=10)),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='associations.associationrun')),
            ],
            options={
                'db_table': 'gz_data',
                'ordering': ['run_id', 'number'],
                'constraints': [models.UniqueConstraint(fields=('run', 'number'), name='rule_number_in_run')],
            },
        ),
    ]
