from django.shortcuts import get_object_or_404

from mining.trees.models import TreeRun
from qizhongjixie.accounts.models import User


def run_or_404(user: User, pk: int) -> TreeRun:
    run = get_object_or_404(TreeRun.objects.of_inspections().select_related("dataset"), pk=pk)
    assert run.dataset
    run.dataset.check_visible_to(user)
    return run
