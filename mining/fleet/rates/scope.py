"""A period and a group: the part of the records that a page, a document or a batch of letters is about."""

import re
from calendar import monthrange
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, Self
from urllib.parse import urlencode

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.groups.names import INSPECTOR, group_code, grouping_label, parse_group
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.forms import DateInput

LAST_12_MONTHS = "12m"
# The menu offers each grouping's largest groups. Any other is chosen from its own page.
MOST_CHOICES = 200
MOST_YEARS = 20
FIRST_YEAR, LAST_YEAR = 1900, 2999
_PERIOD = re.compile(r"(?P<year>(19|2\d)\d\d)(-Q(?P<quarter>[1-4])|-(?P<month>0[1-9]|1[0-2]))?", re.ASCII)


@dataclass(frozen=True)
class Scope:
    """Both days are included, and either may be open. An empty `group` is the whole fleet."""

    date_from: date | None = None
    date_to: date | None = None
    group: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_period(self) -> bool:
        return bool(self.date_from or self.date_to)

    @property
    def is_everything(self) -> bool:
        return not (self.has_period or self.group)

    @property
    def names_an_inspector(self) -> bool:
        return INSPECTOR in self.group

    def until_today(self) -> Self:
        today = timezone.localdate()
        return replace(self, date_to=min(self.date_to or today, today))

    def year_before(self) -> Self | None:
        """The same days a year earlier, so far as they have passed. None if the two periods would overlap."""
        first, last = self.date_from, self.until_today().date_to
        if not first or not last or last < first or _year_earlier(last) >= first:
            return None
        return replace(self, date_from=_year_earlier(first - timedelta(1)) + timedelta(1), date_to=_year_earlier(last))

    @property
    def period_name(self) -> str:
        first, last = self.date_from, self.date_to
        if first and last:
            return _period_code(first, last).replace("-Q", " Q") or f"{first} – {last}"
        if first:
            return gettext("Since %(day)s") % {"day": first}
        return gettext("Up to %(day)s") % {"day": last} if last else gettext("All dates")

    @property
    def group_name(self) -> str:
        return group_name(self.group)

    def parameters(self) -> dict[str, str]:
        """What `ScopeForm` reads back as this scope. It is JSON, and so suits a job or a stored row too."""
        first, last = self.date_from, self.date_to
        period = _period_code(first, last) if first and last else ""
        days = {"period": period} if period else {"date_from": first, "date_to": last}
        return {name: str(value) for name, value in (days | {"group": group_code(self.group)}).items() if value}

    @property
    def query(self) -> str:
        return urlencode(self.parameters())

    @classmethod
    def from_parameters(cls, stored: Mapping[str, str]) -> Self:
        first, last = (
            date.fromisoformat(stored[name]) if name in stored else None for name in ("date_from", "date_to")
        )
        days = period_days(stored["period"]) if "period" in stored else (first, last)
        return cls(*days, parse_group(stored.get("group", "")))


def value_name(grouping: str, value: str) -> str:
    return gettext("%(band)s years") % {"band": value} if grouping == "age" else value


def group_name(group: Mapping[str, str]) -> str:
    parts = (
        gettext("%(grouping)s: %(value)s") % {"grouping": grouping_label(name), "value": value_name(name, value)}
        for name, value in group.items()
    )
    return " · ".join(parts) or gettext("The whole fleet")


def period_days(code: str) -> tuple[date, date]:
    """The first and last day of `2026`, `2026-Q3`, `2026-09` or `LAST_12_MONTHS`."""
    if code == LAST_12_MONTHS:
        today = timezone.localdate()
        return _year_earlier(today) + timedelta(1), today
    if not (match := _PERIOD.fullmatch(code)):
        raise ValueError(code)
    year, first, last = int(match["year"]), 1, 12
    if match["quarter"]:
        first, last = int(match["quarter"]) * 3 - 2, int(match["quarter"]) * 3
    elif match["month"]:
        first = last = int(match["month"])
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def _period_code(first: date, last: date) -> str:
    codes = (str(first.year), _quarter(first), f"{first:%Y-%m}")
    return next((code for code in codes if period_days(code) == (first, last)), "")


def _quarter(day: date) -> str:
    return f"{day.year}-Q{(day.month + 2) // 3}"


def _year_earlier(day: date) -> date:
    """A month's last day stays its last, in a leap year too."""
    last = monthrange(day.year - 1, day.month)[1]
    return date(day.year - 1, day.month, last if day.day == monthrange(day.year, day.month)[1] else day.day)


class ScopeForm(forms.Form):
    """Chooses a period and a group. All fields are optional; dates override `period`. No `user` means full access."""

    period = forms.CharField(label=_("Period"), required=False, widget=forms.Select)
    date_from = forms.DateField(label=_("From"), required=False, widget=DateInput)
    date_to = forms.DateField(label=_("To"), required=False, widget=DateInput)
    group = forms.CharField(label=_("Group"), required=False, max_length=2000, widget=forms.Select)

    def __init__(self, data: Any = None, *, user: User | None = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.oversees = user is None or user.can(Ability.OVERSEE)
        # As functions, so that only a form that is drawn works them out.
        self.fields["period"].widget.choices = self._periods
        self.fields["group"].widget.choices = self._groups

    @property
    def scope(self) -> Scope:
        """The chosen scope. The form must be valid."""
        said = self.cleaned_data
        days = said.get("date_from"), said.get("date_to")
        if said.get("period") and not any(days):
            days = period_days(said["period"])
        return Scope(*days, said.get("group") or {})

    def clean_period(self) -> str:
        period = self.cleaned_data["period"]
        if period not in ("", LAST_12_MONTHS) and not _PERIOD.fullmatch(period):
            raise forms.ValidationError(_("Give a year, a quarter or a month, as in 2026, 2026-Q3 or 2026-09."))
        return period

    def clean_group(self) -> dict[str, str]:
        """Refuse a group that no record has, because its zeros would look like good news."""
        asked = parse_group(self.cleaned_data["group"])
        if not asked:
            return {}
        from mining.fleet.rates.table import current_table

        group = {}
        for name, value in asked.items():
            known = current_table().spelling(name, value)
            if INSPECTOR in (name, known and known[0]) and not self.oversees:
                raise forms.ValidationError(_("Figures by inspector are for safety managers and administrators."))
            if not known:
                message = _("No record is in the group “%(group)s”.")
                raise forms.ValidationError(message, params={"group": group_name({name: value})})
            group[known[0]] = known[1]
        return group

    def clean(self) -> None:
        first, last = self.cleaned_data.get("date_from"), self.cleaned_data.get("date_to")
        for name, day in (("date_from", first), ("date_to", last)):
            if day and not FIRST_YEAR <= day.year <= LAST_YEAR:
                self.add_error(name, _("Give the year in full, as in 2026."))
        if first and last and last < first:
            self.add_error("date_to", _("The period ends before it starts."))

    def _periods(self) -> list:
        from mining.fleet.rates.table import current_table

        months = current_table().months[::-1]
        years = list(dict.fromkeys(month[:4] for month in months))[:MOST_YEARS]
        quarters = list(dict.fromkeys(_quarter(date.fromisoformat(f"{month}-01")) for month in months[:24]))[:8]
        lists = {gettext("Year"): years, gettext("Quarter"): quarters, gettext("Month"): months[:24]}
        chosen = self["period"].value() or ""
        is_unlisted = _PERIOD.fullmatch(chosen) and not any(chosen in codes for codes in lists.values())
        return [
            ("", gettext("All dates")),
            (LAST_12_MONTHS, gettext("The last 12 months")),
            *([(chosen, chosen)] if is_unlisted else []),
            *((title, [(code, code.replace("-Q", " Q")) for code in codes]) for title, codes in lists.items() if codes),
        ]

    def _groups(self) -> list:
        from mining.fleet.rates.table import current_table

        table, lists = current_table(), {}
        for name in table.groupings:
            if self.oversees or name != INSPECTOR:
                values = table.largest_groups(name, MOST_CHOICES)
                lists[name] = [(group_code({name: value}), value_name(name, value)) for value in values]
        chosen = self["group"].value() or ""
        is_unlisted = chosen and not any(chosen == code for choices in lists.values() for code, _name in choices)
        return [
            ("", group_name({})),
            *([(chosen, group_name(parse_group(chosen)))] if is_unlisted else []),
            *((grouping_label(name), choices) for name, choices in lists.items() if choices),
        ]
