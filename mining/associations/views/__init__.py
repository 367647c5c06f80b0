from django.shortcuts import get_object_or_404

from mining.associations.models import AssociationRun
from qizhongjixie.accounts.models import User


def run_or_404(user: User, pk: int) -> AssociationRun:
    run = get_object_or_404(AssociationRun.objects.select_related("dataset"), pk=pk)
    run.dataset.check_visible_to(user)
    return run
