from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models, transaction

from mining.associations.models import AssociationRun
from mining.preprocessing.models import Dataset
from mining.trees.models import TreeRun


class AnalysisState(models.Model):
    """The one row that names the whole fleet's own dataset, rules and tree. Their writers lock it."""

    # The `Basis.key` of the last analysis that ran to its end.
    basis = models.CharField(max_length=100, blank=True)
    # Of the records that the latest stored part was made from.
    records_version = models.BigIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    dataset = models.ForeignKey(Dataset, null=True, on_delete=models.SET_NULL, related_name="+")
    rules = models.ForeignKey(AssociationRun, null=True, on_delete=models.SET_NULL, related_name="+")
    tree = models.ForeignKey(TreeRun, null=True, on_delete=models.SET_NULL, related_name="+")
    # For each part that could not be made, the `Message` that says why.
    refusals = models.JSONField(default=dict)
    # The addresses of the parts that were last removed, for those who still have their pages open.
    replaced = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.basis

    @classmethod
    def now(cls) -> "AnalysisState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def is_whole(self) -> bool:
        """Whether each part exists or was refused. False once someone has deleted one."""
        return all(getattr(self, f"{part}_id") or part in self.refusals for part in ("dataset", "rules", "tree"))


@contextmanager
def changing_analysis() -> Iterator[AnalysisState]:
    AnalysisState.objects.get_or_create(pk=1)
    with transaction.atomic():
        state = AnalysisState.objects.select_for_update().get(pk=1)
        yield state
        state.save()
