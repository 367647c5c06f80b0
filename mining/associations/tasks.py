from typing import Any

from django.core.exceptions import PermissionDenied

from mining.associations import service
from mining.associations.models import AssociationRun
from mining.associations.options import Settings, Thresholds
from mining.preprocessing.models import Dataset
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.jobs.models import Job
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.queueing import JobTask
from qizhongjixie.messages import Message


def start_mining(
    user: User, dataset: Dataset, settings: Settings, like: AssociationRun | None = None, *, keep: bool = False
) -> Job:
    """Only an administrator chooses thresholds. Others have the site's, or those of the run `like`.

    With `keep`, they become the site's once the run is stored.
    """
    given = {service.site_thresholds(), like and like.settings.thresholds}
    if (keep or settings.thresholds not in given) and not user.can(Ability.CONFIGURE):
        raise PermissionDenied
    # As text, which MySQL's JSON keeps to the last digit.
    thresholds = {name: repr(share) for name, share in settings.thresholds._asdict().items()}
    title = Message("Mining association rules in dataset %(number)s", number=dataset.pk)
    arguments: dict[str, Any] = settings.to_json() | thresholds
    if keep:
        arguments["replacing"] = list(map(repr, service.site_thresholds()))
    return mine.enqueue(user, title, dataset=dataset.pk, keep=keep, **arguments)


def start_rerun(user: User, run: AssociationRun, *, own_thresholds: bool = False) -> Job:
    title = Message("Mining the latest records as in run %(number)s", number=run.pk)
    return mine_again.enqueue(user, title, run=run.pk, own_thresholds=own_thresholds)


def start_comparison(user: User, run: AssociationRun, by: str, first: Any, second: Any) -> Job:
    title = Message("Comparing the rules of run %(number)s", number=run.pk)
    return compare.enqueue(user, title, run=run.pk, by=by, first=first, second=second)


@JobTask
def mine(
    progress: Progress,
    user: User | None,
    *,
    dataset: int,
    min_support: str,
    min_confidence: str,
    keep: bool = False,
    replacing: list[str] | None = None,
    **rest: Any,
) -> str:
    run = service.mine(
        Dataset.objects.get(pk=dataset),
        min_support=float(min_support),
        min_confidence=float(min_confidence),
        user=user,
        progress=progress,
        **rest,
    )
    if keep and user:
        with progress.publishing():
            seen = Thresholds(*map(float, replacing)) if replacing else None
            service.keep_thresholds(user, *run.settings.thresholds, seen)
    return run.get_absolute_url()


@JobTask
def mine_again(progress: Progress, user: User | None, *, run: int, own_thresholds: bool = False) -> str:
    earlier = AssociationRun.objects.get(pk=run)
    return service.mine_again(earlier, user, progress, own_thresholds=own_thresholds).get_absolute_url()


@JobTask
def compare(progress: Progress, user: User | None, *, run: int, by: str, first: Any, second: Any) -> str:
    from mining.associations import comparing

    return comparing.compare(AssociationRun.objects.get(pk=run), by, first, second, user, progress).get_absolute_url()
