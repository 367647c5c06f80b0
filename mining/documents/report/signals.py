"""The report's section on signals, each with its trend."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from mining.documents.content import Block, Chart, Heading, Paragraph, Points, Series
from mining.documents.look import shortened
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, joined, left_out, listed
from mining.fleet.rates.scope import group_name
from mining.signals.coverage import searched_summary
from mining.signals.freshness import search_if_small
from mining.signals.listing import signals_for, signals_touching
from mining.signals.models import Signal, oversees
from mining.signals.wording import period_name
from qizhongjixie.pages.numbers import count

MOST_CHARTS, MOST_SIGNALS = 6, 20
LONGEST_NAME = 30


class StandingOut(NamedTuple):
    """`touching` are other groups' signals that overlap the scope. Stale signals are in neither list."""

    is_current: bool
    signals: list[Signal]
    touching: list[Signal]
    if_none: str
    notes: list[str]


def standing_out(subject: Subject) -> StandingOut:
    user, scope = subject.user, subject.scope
    if not search_if_small():
        waiting = _(
            "The latest records have not been searched for signals yet, so none are shown. Make the report again when "
            "the fleet's analysis has finished."
        )
        return StandingOut(False, [], [], waiting, [])
    signals, touching = (
        [each for each in found if subject.may_name_inspectors or not each.names_an_inspector]
        for found in (signals_for(user, scope), signals_touching(user, scope))
    )
    searched = searched_summary(user, scope)
    if_none = [_("%(finding)s. That does not show that all is well.") % {"finding": searched.if_none}, only_standing()]
    if touching:
        sentence = _("Signals of other groups that take in some of these inspections: %(count)s.")
        if_none.append(sentence % {"count": count(len(touching))})
    notes = [searched.searched, *searched.limits]
    if oversees(user) and not subject.may_name_inspectors:
        notes.append(_("A report on one owner or maker says nothing of inspectors."))
    return StandingOut(True, signals, touching, joined(*if_none), notes)


def only_standing() -> str:
    return _(
        "Only signals that still stand today are listed. A rise that has since ended is not, even if it was in this "
        "period."
    )


def in_brief(signal: Signal) -> str:
    """Its sentence with long names shortened, and its caution."""
    sentence = signal.sentence
    for name in [*signal.group.values(), *([signal.item.name] if signal.item else [])]:
        sentence = sentence.replace(name, shortened(name, LONGEST_NAME))
    return joined(sentence, signal.caution)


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
        yield Paragraph(only_standing())
    for signal in found.signals[:MOST_CHARTS]:
        yield Heading(cell(signal.title), 2)
        yield Paragraph(joined(signal.sentence, *_particulars(subject, signal), signal.caution))
        yield from _trend(signal)
    if others := found.signals[MOST_CHARTS:MOST_SIGNALS]:
        yield Heading(_("Further signals"), 2)
        yield Points(list(map(in_brief, others)))
    yield from left_out(MOST_SIGNALS, len(found.signals), _("What stands out"))
    if found.touching:
        yield Heading(_("Signals of other groups that concern some of these cranes"), 2)
        yield Points(list(map(in_brief, found.touching[:MOST_CHARTS])))
        yield from left_out(MOST_CHARTS, len(found.touching), _("What stands out"))
    if found.notes:
        yield Paragraph(joined(*found.notes), "note")


def _particulars(subject: Subject, signal: Signal) -> Iterator[str]:
    if signal.ratio is not None:
        sentence = _("That is %(ratio)s times the expected number (95%% interval: %(low)s to %(high)s).")
        yield sentence % {name: _times(getattr(signal, name)) for name in ("ratio", "low", "high")}
    # A group's report leaves these out, as they could name other owners.
    if signal.alike and not subject.scope.group:
        groups = listed([cell(group_name(group)) for group in signal.alike[:3]])
        yield _("These groups would explain it about as well: %(groups)s.") % {"groups": groups}


def _times(ratio: float) -> str:
    return count(ratio, 2 if ratio < 2 else 1 if ratio < 10 else 0)


def _trend(signal: Signal) -> Iterator[Chart]:
    trend = signal.trend
    if sum(point.tested > 0 for point in trend) < 2:
        return
    found = [point.observed / point.tested if point.tested else None for point in trend]
    expected = [point.expected / point.tested if point.tested else None for point in trend]
    series = [Series(_("Found"), found, "marked" if signal.is_adverse else "main")]
    series.append(Series(_("Expected"), expected, "guide"))
    yield Chart("lines", _("Share of the group's inspections"), list(map(period_name, trend)), series, height_mm=44)
