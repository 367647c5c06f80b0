"""What a report is about, and what it is compared with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from mining.documents.content import Paragraph
from mining.documents.look import shortened
from mining.documents.report.change import Change, change_between
from mining.fleet.rates.comparable import are_alike, recording_of
from mining.fleet.rates.scope import Scope
from mining.fleet.rates.table import InspectionTable
from mining.fleet.rates.trends import YearOnYear, year_on_year
from mining.fleet.refresh.freshness import Fleet
from mining.signals.models import oversees
from qizhongjixie.accounts.models import User

LONGEST_GROUP_NAME = 60
# A report on one owner or maker is likely to be handed to that firm.
OUTSIDERS = ("owner", "maker")


@dataclass(frozen=True)
class Subject:
    """`fleet` has the cranes of the scope's group only. Without a `user` the reader is the administrator."""

    fleet: Fleet
    table: InspectionTable
    scope: Scope
    user: User | None

    @cached_property
    def rows(self) -> np.ndarray:
        return self.table.in_scope(self.scope)

    @cached_property
    def year(self) -> YearOnYear | None:
        """The period, as far as the records go, and the same days a year earlier. None for more than a year."""
        year = year_on_year(self.table, self.scope) if self.scope.date_from else None
        return year if year and year.before else None

    @cached_property
    def before(self) -> Scope | None:
        """The year before, if the group has any inspection with results in it."""
        before = self.year.before if self.year else None
        return before if before and (self.table.in_scope(before) & self.table.outcome().tested).any() else None

    @cached_property
    def rows_before(self) -> np.ndarray:
        return self.table.in_scope(self.before) if self.before else np.zeros(len(self.table), dtype=bool)

    def change(self, key: str | None = None, among: int = 1) -> Change:
        """Of an item's rate since the year before, as one of `among` that are looked at together."""
        recording = recording_of(self.table)
        shown, alike = self.table.outcome(key), recording.outcome(key)
        periods, cranes = (self.rows_before, self.rows), self.table.rows["crane"].to_numpy()
        change = change_between(shown, *periods, cranes, among)
        if change == Change.UNKNOWN:
            return change
        if not (recording.ask_alike(key, *periods) and are_alike(shown, alike, *periods)):
            return Change.UNLIKE
        return change if change == change_between(alike, *periods, cranes, among) else Change.UNCLEAR

    @property
    def may_name_inspectors(self) -> bool:
        return oversees(self.user) and not any(grouping in self.scope.group for grouping in OUTSIDERS)

    @property
    def period_name(self) -> str:
        return self.scope.period_name

    @property
    def before_name(self) -> str:
        return self.before.period_name if self.before else ""

    @property
    def group_name(self) -> str:
        return shortened(self.scope.group_name, LONGEST_GROUP_NAME)

    def of_period(self) -> Paragraph:
        return _covers(self.period_name, self.group_name)

    def of_today(self) -> Paragraph:
        return _covers(_("as things stand on %(date)s") % {"date": timezone.localdate()}, self.group_name)


def of_all_records() -> Paragraph:
    return _covers(Scope().period_name, Scope().group_name)


def _covers(when: str, group: str) -> Paragraph:
    return Paragraph(_("This part covers: %(when)s · %(group)s") % {"when": when, "group": group}, "note")
