
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalogue', '0004_words_of_the_new_items'),
        ('inspections', '0010_counts_by_kind'),
        ('jobs', '0001_initial'),
        ('reports', '0007_breakdown_risk'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.UUIDField(unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('parameters', models.JSONField(default=dict)),
                ('show', models.CharField(max_length=10)),
                ('issuer', models.CharField(max_length=200, verbose_name='Issued by')),
                ('contact', models.CharField(blank=True, max_length=300, verbose_name='Where to send the reply')),
                ('prefix', models.CharField(blank=True, max_length=20, verbose_name="Start of the letters' numbers")),
                ('issued_on', models.DateField(verbose_name='Date of the letters')),
                ('reply_by', models.DateField(blank=True, null=True, verbose_name='Reply by')),
                ('language', models.CharField(max_length=10)),
                ('format', models.CharField(max_length=4)),
                ('letter_count', models.PositiveIntegerField()),
                ('defect_count', models.PositiveIntegerField()),
                ('without_owner', models.PositiveIntegerField()),
                ('archive', models.FileField(blank=True, upload_to='')),
                ('printable', models.FileField(blank=True, upload_to='')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Letter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.CharField(max_length=50)),
                ('owner', models.CharField(blank=True, max_length=200)),
                ('defect_count', models.PositiveIntegerField()),
                ('hazard_count', models.PositiveIntegerField()),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='letters', to='letters.batch')),
            ],
        ),
        migrations.CreateModel(
            name='Line',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reference', models.CharField(max_length=30, unique=True)),
                ('crane_code', models.CharField(blank=True, max_length=410)),
                ('crane_name', models.CharField(blank=True, max_length=410)),
                ('crane_has_failed', models.BooleanField()),
                ('report_no', models.CharField(blank=True, max_length=200)),
                ('found_on', models.DateField(null=True)),
                ('wording', models.TextField()),
                ('clause', models.CharField(blank=True, max_length=200)),
                ('deadline', models.DateField(null=True)),
                ('is_major', models.BooleanField()),
                ('inspection', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.inspection')),
                ('letter', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='letters.letter')),
                ('phrase', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='catalogue.phrase')),
            ],
        ),
        migrations.CreateModel(
            name='Reply',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('checksum', models.CharField(db_index=True, max_length=64)),
                ('is_read', models.BooleanField(default=False)),
                ('problems', models.JSONField(default=list)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Closing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('defect_count', models.PositiveIntegerField()),
                ('undone_at', models.DateTimeField(null=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('reply', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='closings', to='letters.reply')),
            ],
        ),
        migrations.CreateModel(
            name='ReplyFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(upload_to='')),
                ('reply', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='letters.reply')),
            ],
        ),
        migrations.CreateModel(
            name='ReplyRow',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(max_length=255)),
                ('number', models.PositiveIntegerField()),
                ('reference', models.CharField(blank=True, max_length=200)),
                ('status', models.CharField(blank=True, max_length=200)),
                ('date', models.CharField(blank=True, max_length=200)),
                ('work', models.CharField(blank=True, max_length=1000)),
                ('person', models.CharField(blank=True, max_length=150)),
                ('answer', models.CharField(choices=[('put_right', 'Put Right'), ('not_put_right', 'Not Put Right'), ('blank', 'Blank'), ('unclear', 'Unclear')], max_length=15)),
                ('closed_on', models.DateField(null=True)),
                ('reason', models.JSONField(null=True)),
                ('file', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rows', to='letters.replyfile')),
                ('line', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='letters.line')),
            ],
        ),
        migrations.CreateModel(
            name='ClosedDefect',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('closure', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='origin', to='reports.closure')),
                ('inspection', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.inspection')),
                ('phrase', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='catalogue.phrase')),
                ('closing', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='defects', to='letters.closing')),
                ('evidence', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='letters.replyrow')),
            ],
        ),
    ]
