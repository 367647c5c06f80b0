"""Signals in plain words."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from inspections.groups.names import INSPECTOR
from inspections.items import FoundItem
from mining.engine.signals.results import Direction, TrendPoint
from mining.fleet.rates.scope import group_name
from qizhongjixie.pages.numbers import count

if TYPE_CHECKING:
    from mining.signals.models import Signal, Subject


def item_name(item: FoundItem | None) -> str:
    return item.name if item else _("Any defect")


def title(subject: "Subject") -> str:
    return f"{item_name(subject.item)} · {group_name(subject.group)}"


def about(expected: float) -> str:
    """Rounds an expected count, so that it does not look more exact than it is."""
    return "<0.1" if 0 < expected < 0.05 else count(expected, 1 if expected < 9.95 else 0)


def period_name(point: TrendPoint) -> str:
    (year, first), (last_year, last) = (month.split("-") for month in (point.first, point.last))
    if point.first == point.last:
        return point.first
    if year == last_year and (first, last) == ("01", "12"):
        return year
    if year == last_year and int(last) % 3 == 0 and int(last) - int(first) == 2:
        return f"{year} Q{int(last) // 3}"
    return f"{point.first} – {point.last}"


def sentence(subject: "Subject") -> str:
    claims = {
        Direction.RISING: _("Since %(month)s, %(defects)s have risen %(where)s"),
        Direction.FALLING: _("Since %(month)s, %(defects)s have been recorded less often %(where)s"),
        Direction.HIGH: _("%(defects)s are unusually common %(where)s"),
        Direction.LOW: _("%(defects)s are recorded unusually seldom %(where)s"),
    }
    defects = _("“%(item)s” defects") % {"item": subject.item.name} if subject.item else pgettext("signal", "defects")
    parts = {"month": subject.since, "defects": defects, "where": _where(subject.group)}
    whole = _("%(claim)s: found in %(observed)s of %(inspections)s inspections, against about %(expected)s expected.")
    listed = _(
        "%(claim)s: found in %(observed)s of the %(inspections)s inspections that found any defect, against about "
        "%(expected)s expected."
    )
    return (listed if subject.among_findings else whole) % {
        "claim": capfirst(claims[Direction(subject.direction)] % parts),
        "observed": count(subject.observed),
        "inspections": count(subject.inspections),
        "expected": about(subject.expected),
    }


def caution(subject: "Subject") -> str:
    if subject.names_an_inspector:
        return _("This is a reason to look, not a finding about the inspector, whose cranes may differ from others.")
    if subject.is_adverse:
        return ""
    return _("This need not be good news: it may mean less thorough inspection or recording.")


def lack_of_denominator(subject: "Subject") -> str:
    if not subject.among_findings:
        return ""
    return _("The files leave out clean inspections, so this share also moves when other defects do.")


def recording_notes(left_out: int, *, among_findings: bool) -> Iterator[str]:
    """Notes on what a comparison misses when files list only the inspections that had findings."""
    if among_findings:
        yield _(
            "The files list only inspections with findings, so each item is compared as a share of those. Whether "
            "defects as a whole are more or less common, or an inspector finds too few, cannot be told. Upload the "
            "ledger of all inspections to see that."
        )
    if left_out and among_findings:
        yield _("Inspections left out because they found nothing: %(count)s.") % {"count": count(left_out)}
    elif left_out:
        yield _(
            "Inspections left out because their files list only those with findings, or only those without: "
            "%(count)s. Upload the ledger of all inspections to include them."
        ) % {"count": count(left_out)}


def lack_of_adjustment(signal: "Signal") -> str:
    if signal.unadjusted * 2 <= signal.inspections:
        return ""
    return _("Most of these inspections lack the crane's type or age, either of which could explain it.")


def _where(group: Mapping[str, str]) -> str:
    phrases = {
        "equipment_type": _("on cranes of the type “%(value)s”"),
        "owner": _("on cranes owned by “%(value)s”"),
        "maker": _("on cranes made by “%(value)s”"),
        "age": _("on cranes aged %(value)s years"),
        INSPECTOR: _("in inspections by %(value)s"),
    }
    other = _("where %(grouping)s is “%(value)s”")
    places = [phrases.get(name, other) % {"grouping": name, "value": value} for name, value in group.items()]
    return pgettext("between the parts of a group", ", ").join(places) or _("across the whole fleet")
