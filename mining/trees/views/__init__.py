from django.shortcuts import get_object_or_404

from mining.trees.models import TreeRun


def run_or_404(pk: int) -> TreeRun:
    return get_object_or_404(TreeRun.objects.of_inspections().select_related("dataset"), pk=pk)
