from django.shortcuts import get_object_or_404

from mining.associations.models import AssociationRun


def run_or_404(pk: int) -> AssociationRun:
    return get_object_or_404(AssociationRun.objects.select_related("dataset"), pk=pk)
