"""What has changed since some version of the records."""

from typing import NamedTuple

from inspections.models import Change


class Changes(NamedTuple):
    """The logged changes, oldest first. If `are_all` is false, the log has gaps and anything may have changed."""

    known: list[Change]
    are_all: bool


def changes_between(since: int, until: int) -> Changes:
    known = list(Change.objects.filter(version__gt=since, version__lte=until).order_by("version"))
    return Changes(known, len(known) == until - since)
