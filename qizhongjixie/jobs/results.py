"""Clears a job's link when its result is deleted, so that it does not lead to a missing page."""

from typing import Any

from django.db.models import Model
from django.db.models.signals import post_delete

from qizhongjixie.jobs.models import Job


def unlink_when_deleted(*kinds: type[Model]) -> None:
    for kind in kinds:
        post_delete.connect(_unlink, sender=kind)


def _unlink(instance: Any, **_: Any) -> None:
    # By key, so that MySQL locks no other job's row.
    linked = Job.objects.filter(result_url__startswith=instance.get_absolute_url()).values_list("pk", flat=True)
    Job.objects.filter(pk__in=list(linked)).update(result_url="")
