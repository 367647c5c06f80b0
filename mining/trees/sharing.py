"""Spreading a study's validation folds over Celery workers, on any hosts.

The training job offers each fold as a job of its own, then takes back and evaluates those that nobody has claimed. So
it waits only for folds that are really running elsewhere, and one worker alone never waits for itself. A helper that
dies has its job released by the usual lease, and that fold is taken back like any other.
"""

from collections.abc import Callable
from time import sleep
from typing import TYPE_CHECKING, Any

from django.conf import settings

from mining.trees.models import FoldResult
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.jobs.progress import Progress

if TYPE_CHECKING:
    from mining.engine.trees import Comparison, Study

# Below this many cells, a fold takes less time than another worker needs to load the data.
WORTH_SHARING = 1_000_000
# A fold takes about 25 bytes a row while it runs, and its thread does not give them back.
MOST_ROWS_SIDE_BY_SIDE = 2_000_000
POLL_SECONDS = 0.2

# Enqueues a job that rebuilds the same study and passes it, with the fold's number, to `deliver_fold`.
Offer = Callable[[int], Job]


def run_study(study: "Study", key: str, progress: Progress, offer: Offer | None = None) -> "Comparison":
    """What `study.run` gives. `key` is a fingerprint of the study, of at most 64 characters."""
    from mining.engine.trees import Comparison, combine_folds

    # An embedded site has one worker for long jobs, and that one already uses every core.
    if offer is None or not settings.REDIS_URL or not study.n_folds or study.frame.size < WORTH_SHARING:
        return study.run(progress, side_by_side=len(study.frame) <= MOST_ROWS_SIDE_BY_SIDE)
    folds = _SharedFolds(study, key)
    try:
        folds.offer(offer)
        share = 1 / (study.n_folds + 1)
        models = study.fit(progress.part(0, share))
        return Comparison(models, combine_folds(study.outline(models), folds.collect(progress.part(share, 1))))
    finally:
        folds.withdraw()


def deliver_fold(study: "Study", key: str, fold: int, progress: Progress) -> None:
    result = study.evaluate_fold(fold, progress)
    with progress.publishing():
        FoldResult.objects.get_or_create(study=key, number=fold, defaults={"result": result})


class _SharedFolds:
    def __init__(self, study: "Study", key: str) -> None:
        self.study = study
        self.delivered = FoldResult.objects.filter(study=key)
        self.results: dict[int, Any] = {}
        self.jobs: dict[int, Job] = {}

    def offer(self, offer: Offer) -> None:
        # An earlier attempt that was killed may have left some results.
        self._read_results()
        for fold in self._missing():
            self.jobs[fold] = offer(fold)

    def collect(self, progress: Progress) -> list[Any]:
        while self._missing():
            self._evaluate(self._take_back(), progress)
        return list(self.results.values())

    def withdraw(self) -> None:
        for job in self.jobs.values():
            job.cancel()
        # Folds are no news to anyone once the training is over.
        Job.objects.filter(pk__in=[job.pk for job in self.jobs.values()]).delete()
        self.delivered.delete()

    def _missing(self) -> list[int]:
        return [fold for fold in range(self.study.n_folds) if fold not in self.results]

    def _read_results(self) -> None:
        self.results |= dict(self.delivered.values_list("number", "result"))

    def _take_back(self) -> list[int]:
        """As many folds as there are cores, of those that nobody runs. Helpers start from the other end."""
        from mining.engine.threads import thread_count

        taken: list[int] = []
        most = thread_count() if len(self.study.frame) <= MOST_ROWS_SIDE_BY_SIDE else 1
        for fold in reversed(self._missing()):
            if len(taken) < most:
                job = Job.objects.filter(pk=self.jobs[fold].pk)
                job.filter(status=Status.QUEUED).end(Status.CANCELLED)
                if not job.unfinished().exists():
                    taken.append(fold)
        # After looking at the jobs: one that is done has delivered by now.
        self._read_results()
        return [fold for fold in taken if fold not in self.results]

    def _evaluate(self, folds: list[int], progress: Progress) -> None:
        from mining.engine.trees.threads import in_threads_reporting

        done, total = len(self.results), self.study.n_folds
        part = progress.part(done / total, (done + len(folds)) / total)
        if folds:
            results = in_threads_reporting(self.study.evaluate_fold, folds, part, worthwhile=len(folds) > 1)
            self.results.update(zip(folds, results, strict=True))
        elif self._missing():
            sleep(POLL_SECONDS)
