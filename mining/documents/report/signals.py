"""What stands out, each signal with its trend."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from mining.documents.content import Block, Chart, Heading, Paragraph, Points, Series
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, joined, left_out, listed
from mining.reports.scope import group_name
from mining.signals.coverage import searched_summary
from mining.signals.freshness import search_if_small
from mining.signals.listing import signals_for
from mining.signals.models import Signal
from mining.signals.wording import period_name
from qizhongjixie.wording import count

MOST_CHARTS, MOST_SIGNALS = 6, 20


class StandingOut(NamedTuple):
    """There are no `signals` or `notes` unless the search `is_current`."""

    is_current: bool
    signals: list[Signal]
    if_none: str
    notes: list[str]


def standing_out(subject: Subject) -> StandingOut:
    signals = signals_for(subject.user, subject.scope)
    if not search_if_small() or any(signal.is_out_of_date for signal in signals):
        waiting = _(
            "The latest records have not been searched for signals yet, so none are shown. Make the report again when "
            "the fleet's analysis has finished."
        )
        return StandingOut(False, [], waiting, [])
    searched = searched_summary(subject.user, subject.scope)
    if_none = _("%(finding)s. That does not show that all is well.") % {"finding": searched.if_none}
    return StandingOut(True, signals, if_none, [searched.searched, *searched.limits])


def signals_section(subject: Subject, found: StandingOut) -> Iterator[Block]:
    if not found.signals:
        yield Paragraph(found.if_none)
    else:
        yield Paragraph(
            _(
                "A signal is a rate that differs by more than chance from what the cranes' type and age would lead "
                "one to expect. All the fleet's records were searched; these are the signals that concern this period "
                "and group, the gravest first."
            )
        )
    for signal in found.signals[:MOST_CHARTS]:
        yield Heading(cell(signal.title), 2)
        yield Paragraph(joined(signal.sentence, *_particulars(subject, signal), signal.caution))
        yield from _trend(signal)
    if others := found.signals[MOST_CHARTS:MOST_SIGNALS]:
        yield Heading(_("Further signals"), 2)
        yield Points([joined(signal.sentence, signal.caution) for signal in others])
    yield from left_out(MOST_SIGNALS, len(found.signals), _("What stands out"))
    if found.notes:
        yield Paragraph(joined(*found.notes), "note")


def _particulars(subject: Subject, signal: Signal) -> Iterator[str]:
    if signal.ratio is not None:
        sentence = _("That is %(ratio)s times the expected number (95%% interval: %(low)s to %(high)s).")
        yield sentence % {name: count(getattr(signal, name), 2) for name in ("ratio", "low", "high")}
    # They could be other owners.
    if signal.alike and not subject.scope.group:
        groups = listed([cell(group_name(group)) for group in signal.alike[:3]])
        yield _("These groups would explain it about as well: %(groups)s.") % {"groups": groups}


def _trend(signal: Signal) -> Iterator[Chart]:
    trend = signal.trend
    if sum(point.tested > 0 for point in trend) < 2:
        return
    found = [point.observed / point.tested if point.tested else None for point in trend]
    expected = [point.expected / point.tested if point.tested else None for point in trend]
    series = [Series(_("Found"), found, "marked" if signal.is_adverse else "main")]
    series.append(Series(_("Expected"), expected, "guide"))
    yield Chart("lines", _("Share of the group's inspections"), list(map(period_name, trend)), series, height_mm=44)
