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
            name='FoldResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('study', models.CharField(max_length=64)),
                ('number', models.PositiveSmallIntegerField()),
                ('result', models.JSONField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('study', 'number'), name='one_result_for_each_fold')],
            },
        ),
        migrations.CreateModel(
            name='TreeRun',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('options', models.JSONField()),
                ('seed', models.PositiveIntegerField(default=0)),
                ('fingerprint', models.CharField(max_length=64, unique=True)),
                ('tree', models.JSONField()),
                ('comparison', models.JSONField(null=True)),
                ('outcomes', models.JSONField(default=list)),
                ('inputs', models.JSONField(default=dict)),
                ('cases', models.PositiveIntegerField(default=0)),
                ('rule_count', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('used_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('dataset', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='tree_runs', to='preprocessing.dataset')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='RecordBlock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('leaf', models.PositiveIntegerField()),
                ('verdict', models.PositiveSmallIntegerField()),
                ('share', models.FloatField()),
                ('difference', models.CharField(blank=True, max_length=10)),
                ('size', models.PositiveIntegerField()),
                ('ids', models.BinaryField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blocks', to='trees.treerun')),
            ],
        ),
        migrations.CreateModel(
            name='DecisionRule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('outcome', models.CharField(max_length=200)),
                ('cases', models.FloatField()),
                ('correct', models.FloatField()),
                ('outcome_counts', models.JSONField(default=list)),
                ('leaf', models.PositiveIntegerField()),
                ('conditions', models.JSONField()),
                ('mentions', models.TextField(blank=True, default='')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='trees.treerun')),
            ],
            options={
                'db_table': 'gzjcs_data',
            },
        ),
        migrations.CreateModel(
            name='TreeNode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('outcome', models.CharField(max_length=200)),
                ('cases', models.FloatField()),
                ('correct', models.FloatField()),
                ('outcome_counts', models.JSONField(default=list)),
                ('number', models.PositiveIntegerField()),
                ('parent', models.PositiveIntegerField(null=True)),
                ('depth', models.PositiveIntegerField()),
                ('position', models.PositiveIntegerField()),
                ('last', models.PositiveIntegerField()),
                ('condition', models.JSONField()),
                ('attribute', models.TextField(null=True)),
                ('leaves', models.PositiveIntegerField()),
                ('empty_branches', models.PositiveIntegerField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='nodes', to='trees.treerun')),
            ],
            options={
                'indexes': [models.Index(fields=['run', 'depth', 'position'], name='trees_treen_run_id_09f3cb_idx')],
            },
        ),
    ]
