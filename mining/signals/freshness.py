"""The stored signals for a page, brought up to date at once or by the fleet's analysis."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from inspections.models import RecordsState
from mining.fleet.refresh import freshness
from mining.signals.models import LastSearch
from mining.signals.service import refresh_signals, signals_are_current
from qizhongjixie.database.lock_waits import Busy, waiting_briefly
from qizhongjixie.files.exports import Dated, dated
from qizhongjixie.jobs.models import Job


@dataclass(frozen=True)
class Searched:
    """`analysis` is the fleet's, whose job the signals wait for. It is None while they are current."""

    state: LastSearch
    analysis: Any = None

    @property
    def is_current(self) -> bool:
        return self.analysis is None

    @property
    def job(self) -> Job | None:
        return self.analysis and self.analysis.job

    @property
    def old(self) -> Dated | None:
        sentence = _("Signals are of %(time)s, before the latest records.")
        return None if self.is_current else dated(sentence, self.state.refreshed_at)

    @property
    def is_awaited(self) -> bool:
        """Whether there is nothing to show yet, not even an earlier search of some inspections."""
        return not self.is_current and not self.state.coverage.inspections


def search_if_small() -> bool:
    """Whether the signals are now current."""
    if signals_are_current():
        return True
    if RecordsState.now().inspections > freshness.SMALL_FLEET:
        return False
    try:
        with waiting_briefly():
            refresh_signals()
    except Busy:
        return False
    return True


def current_search() -> Searched:
    if search_if_small():
        return Searched(LastSearch.now())
    # The analysis imports this app, to search as its last step.
    from mining.analysis.current import current_analysis

    last = LastSearch.now()
    return Searched(last, current_analysis(hurry=not last.coverage.inspections))
