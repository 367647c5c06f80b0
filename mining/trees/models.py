from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.items import FoundItem
from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE
from mining.preprocessing.models import Dataset
from qizhongjixie.accounts.models import User
from qizhongjixie.files.exports import Dated

# A leaf with fewer cases is no evidence.
LEAST_CASES = 10
SEED = 0
# Raise this when training changes what it stores. Older trees are then not reused, and are marked as old.
METHOD = 2
# A tree by item gets a yes/no column for each of this many commonest items.
MOST_ITEMS = 100
FOUND, NOT_FOUND = "yes", "no"
# The values that say that nothing was wrong.
CLEAN = (NO_FAULT, NOT_APPLICABLE, NOT_FOUND)


class Algorithm(models.TextChoices):
    TUNED = "tuned", _("Tuned tree")
    KC45 = "kc45", "K_C4.5"
    C45 = "c45", "C4.5"


class TreeRunQuerySet(models.QuerySet["TreeRun"]):
    def of_inspections(self) -> "TreeRunQuerySet":
        """Without the stored tree, which only a prediction needs."""
        return self.filter(dataset__isnull=False).defer("tree")

    def visible_to(self, user: User) -> "TreeRunQuerySet":
        return self.of_inspections().filter(dataset__in=Dataset.objects.visible_to(user))

    def latest_first(self) -> "TreeRunQuerySet":
        """Without any bulky column, as MySQL cannot sort rows that carry one."""
        return self.defer("tree", "comparison", "inputs").order_by("-used_at", "-pk")


class TreeRun(models.Model):
    """A trained tree, which never changes. One for hoist brakes has no dataset."""

    dataset = models.ForeignKey(Dataset, null=True, on_delete=models.CASCADE, related_name="tree_runs")
    options = models.JSONField()
    seed = models.PositiveIntegerField(default=0)
    # Of the input, options and seed, so that identical work is reused.
    fingerprint = models.CharField(max_length=64, unique=True)
    tree = models.JSONField()
    comparison = models.JSONField(null=True)
    # The labels, in the order of every list of counts by outcome.
    outcomes = models.JSONField(default=list)
    # For inspections: see `Cases.inputs`.
    inputs = models.JSONField(default=dict)
    cases = models.PositiveIntegerField(default=0)
    rule_count = models.PositiveIntegerField(default=0)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # When it was last asked for.
    used_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = TreeRunQuerySet.as_manager()

    def __str__(self) -> str:
        return gettext("Decision tree %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("trees:detail", args=[self.pk])

    @property
    def level(self) -> str:
        return self.options["level"]

    @property
    def algorithm(self) -> Algorithm:
        return Algorithm(self.options["algorithm"])

    @property
    def is_automatic(self) -> bool:
        """Whether it was trained automatically for the whole fleet, now or earlier."""
        return bool(self.dataset and self.dataset.automatic and not self.user_id)

    @property
    def old(self) -> Dated | None:
        return self.dataset.old if self.dataset else None

    @property
    def is_of_older_method(self) -> bool:
        return self.inputs.get("method", 1) < METHOD

    @cached_property
    def items(self) -> dict[str, FoundItem]:
        """The items that its columns and values name, by key."""
        return {item[0]: FoundItem(*item) for item in self.inputs["items"]}


class Evidence(models.Model):
    """The cases that met some conditions, and their commonest outcome."""

    outcome = models.CharField(max_length=200)
    # Where cases with gaps are shared between branches, counts can be fractional.
    cases = models.FloatField()
    correct = models.FloatField()
    outcome_counts = models.JSONField(default=list)

    class Meta:
        abstract = True

    @property
    def confidence(self) -> float:
        return self.correct / self.cases

    @property
    def is_thin(self) -> bool:
        return self.cases < LEAST_CASES


class DecisionRule(Evidence):
    """The path to one leaf that holds cases."""

    run = models.ForeignKey(TreeRun, on_delete=models.CASCADE, related_name="rules")
    leaf = models.PositiveIntegerField()
    # Each has `attribute`, and either `category` or the bounds `above` and `at_most`.
    conditions = models.JSONField()
    # A `mention` for each condition on a category. The two databases search JSON differently.
    mentions = models.TextField(blank=True, default="")

    class Meta:
        db_table = "gzjcs_data"

    def __str__(self) -> str:
        return f"leaf {self.leaf}: {self.outcome}"


def mention(condition: dict[str, Any]) -> str:
    return f"[{condition['attribute']}={condition['category']}]"


class TreeNode(Evidence):
    """A node as drawn. Positions run depth first, so a branch is the nodes from its `position` to its `last`."""

    run = models.ForeignKey(TreeRun, on_delete=models.CASCADE, related_name="nodes")
    number = models.PositiveIntegerField()
    parent = models.PositiveIntegerField(null=True)
    depth = models.PositiveIntegerField()
    position = models.PositiveIntegerField()
    last = models.PositiveIntegerField()
    # On the branch that leads here; empty at the root.
    condition = models.JSONField()
    # What it asks about; NULL at a leaf.
    attribute = models.TextField(null=True)  # noqa: DJ001
    leaves = models.PositiveIntegerField()
    empty_branches = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["run", "depth", "position"])]

    def __str__(self) -> str:
        return f"node {self.number}"


class RecordBlock(models.Model):
    """A block of inspections of one leaf and verdict, newest first. One row each would be too slow to store.

    Those with a major hazard and a mild verdict are listed once more, in blocks that have no leaf or verdict.
    """

    run = models.ForeignKey(TreeRun, on_delete=models.CASCADE, related_name="blocks")
    leaf = models.PositiveIntegerField(null=True)
    # A position in the run's outcomes.
    verdict = models.PositiveSmallIntegerField(null=True)
    # Of the leaf's inspections, those with this verdict.
    share = models.FloatField()
    # Set where the leaf clearly has another verdict.
    difference = models.CharField(max_length=10, blank=True)
    size = models.PositiveIntegerField()
    ids = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.size} inspections of leaf {self.leaf}"
