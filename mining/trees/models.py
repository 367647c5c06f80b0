from django.conf import settings
from django.db import models
from django.utils import timezone

from mining.preprocessing.models import Dataset


class TreeRun(models.Model):
    """A trained tree, which never changes. One for hoist brakes has no dataset."""

    dataset = models.ForeignKey(Dataset, null=True, on_delete=models.CASCADE, related_name="tree_runs")
    options = models.JSONField()
    seed = models.PositiveIntegerField(default=0)
    # Of the input, options and seed, so that identical work is reused.
    fingerprint = models.CharField(max_length=64, unique=True)
    tree = models.JSONField()
    comparison = models.JSONField(null=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"tree {self.pk}"


class DecisionRule(models.Model):
    """The path to one leaf."""

    run = models.ForeignKey(TreeRun, on_delete=models.CASCADE, related_name="rules")
    leaf = models.PositiveIntegerField()
    conditions = models.JSONField()
    outcome = models.CharField(max_length=200)
    # Rows with gaps are shared between branches, so counts can be fractional.
    cases = models.FloatField()
    correct = models.FloatField()

    class Meta:
        db_table = "gzjcs_data"

    def __str__(self) -> str:
        return f"leaf {self.leaf}: {self.outcome}"
