"""Breakdowns in the period and group, the fleet's precursors, and parts at their limit today."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import pandas as pd
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from inspections.frames.columns import read_frame
from inspections.language.record_kinds import RecordKind
from inspections.models import Equipment, Inspection
from mining.documents.content import Block, Column, Figure, Figures, Heading, Paragraph, Points, Table
from mining.documents.report.subject import Subject, of_all_records
from mining.documents.report.wording import cell, crane_cell, joined, labelled, left_out
from mining.fleet.labels import cranes_by_id, with_cranes
from mining.fleet.lists.queries import ordered
from mining.fleet.lists.responses import old_models
from mining.fleet.models import CraneState
from mining.fleet.rates.scope import Scope
from mining.reliability import listings
from mining.reliability.breakdowns import HOUR
from mining.reliability.downtime import own_hours
from mining.reliability.models import CraneReliability, Dimension, Summary
from mining.reliability.naming import with_items, with_parts
from mining.reliability.wording import amount, cautions, estimate
from mining.wear.listings import LISTINGS
from mining.wear.models import WearLine
from qizhongjixie.pages.numbers import count
from qizhongjixie.translations import say

# A log that starts or stops within this of a period's end is taken to cover it.
SLACK = timedelta(days=7)
MOST_ROWS, MOST_PRECURSORS, MOST_PARTS = 6, 5, 10


def reliability_section(subject: Subject) -> Iterator[Block]:
    if log := Summary.objects.first():
        yield Heading(_("Breakdowns"), 2)
        yield subject.of_period()
        yield from _breakdowns(subject, log)
        yield from _parts(subject, log)
    elif listings.stored_breakdowns():
        yield Heading(_("Breakdowns"), 2)
        yield _not_yet()
    if precursors := with_items(listings.precursors()[:MOST_PRECURSORS]):
        yield Heading(_("Precursors"), 2)
        yield of_all_records()
        yield Points(precursors)
        yield from left_out(MOST_PRECURSORS, listings.precursors().count(), _("Reliability"))
    yield from _wear(subject)


def _breakdowns(subject: Subject, log: Summary) -> Iterator[Block]:
    scope, stops = subject.scope, _stops(subject.scope)
    if stops.empty and not (_is_logged(scope, log) and _of_group(CraneReliability.objects.all(), "pk", scope).exists()):
        uncovered = _("No breakdown log covers these cranes for this period, so their breakdowns are not known.")
        yield _not_yet() if subject.fleet.models_are_behind else Paragraph(uncovered)
        return
    before = scope.year_before()
    is_compared = before and _is_logged(scope.until_today(), log) and _is_logged(before, log)
    notes = [labelled(_("A year before"), each) for each in _totals(_stops(before))] if before and is_compared else []
    labels = [_("Breakdowns"), _("Cranes that broke down"), _("Downtime (hours)"), _("Hours to repair")]
    yield Figures([Figure(*each) for each in zip(_totals(stops), labels, notes or [""] * 4, strict=True)])
    by_crane = stops[stops["crane"] > 0].groupby("crane").agg(stops=("id", "size"), timed=("hours", "count"))
    by_crane["hours"] = stops.groupby("crane")["own_hours"].sum(min_count=1)
    if len(worst := by_crane.sort_values(["hours", "stops"], ascending=False, kind="stable")[:MOST_ROWS]):
        cranes = cranes_by_id(worst.index.tolist())
        yield Table(
            [Column(_("Crane"), 2, "code"), Column(_("Owner"), 3), *_columns()],
            [
                [crane_cell(cranes[pk]), cell(cranes[pk].owner), count(number), amount(hours if timed else None)]
                for pk, number, timed, hours in worst.itertuples()
            ],
        )
    said = [note.text for note in left_out(MOST_ROWS, len(by_crane), _("Reliability"))]
    # The breakdowns above are read from the records, and may be later than an older summary of the logs.
    if log.first_date and log.last_date and not subject.fleet.models_are_behind:
        said.append(_("The logs run from %(first)s to %(last)s.") % {"first": log.first_date, "last": log.last_date})
        days = stops["date"].dropna()
        if outside := int((~days.between(pd.Timestamp(log.first_date), pd.Timestamp(log.last_date))).sum()):
            strays = _("Breakdowns here with no crane or no usable date, and dated outside that time: %(count)s.")
            said.append(strays % {"count": count(outside)})
    if untimed := int(stops["hours"].isna().sum()):
        said.append(_("Breakdowns here with no downtime stated: %(count)s.") % {"count": count(untimed)})
    yield Paragraph(joined(*said), "note")


def _not_yet() -> Paragraph:
    return Paragraph(_("Not known yet: this has not been worked out from the latest records."))


def _stops(scope: Scope) -> pd.DataFrame:
    """`crane` is the id that each one's code now belongs to, or -1."""
    stored = Inspection.objects.current().filter(record_kind=RecordKind.BREAKDOWN)
    days = {"date__gte": scope.date_from, "date__lte": scope.date_to}
    stored = stored.filter(**{lookup: day for lookup, day in days.items() if day})
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    if scope.group:
        cranes = CraneState.objects.in_group(scope.group).values("pk")
        codes = Equipment.objects.filter(Q(pk__in=cranes) | Q(merged_into__in=cranes)).values("pk")
        stored = stored.filter(equipment__in=codes)
    stops = read_frame(stored, ("equipment", "date", "start_time", "downtime_hours"))
    stops = stops.assign(
        crane=stops["equipment"].map(lambda pk: merged.get(pk, pk) or -1).astype(np.int64),
        hours=stops["downtime_hours"],
        start=((stops["date"] + stops["start_time"]).to_numpy() - np.datetime64(0, "s")) / HOUR,
    )
    return stops.assign(own_hours=own_hours(stops))


def _totals(stops: pd.DataFrame) -> list[str]:
    is_timed = stops["hours"].notna().any()
    return [
        count(len(stops)),
        count(stops["crane"][stops["crane"] > 0].nunique() if stops.empty or (stops["crane"] > 0).any() else None),
        amount(stops["own_hours"].sum() if is_timed or stops.empty else None),
        estimate(stops["hours"].mean() if is_timed else None),
    ]


def _is_logged(scope: Scope, log: Summary) -> bool:
    """Whether the logs were kept throughout the period."""
    if not (log.first_date and log.last_date):
        return False
    first, last = scope.date_from or log.first_date, scope.date_to or log.last_date
    in_gap = any(start <= last.isoformat() and first.isoformat() <= end for start, end in log.gaps)
    overlaps = first <= log.last_date and log.first_date <= last
    return overlaps and log.first_date - SLACK <= first and last <= log.last_date + SLACK and not in_gap


def _parts(subject: Subject, log: Summary) -> Iterator[Block]:
    whole, parts = listings.whole_fleet(), listings.groups_of(Dimension.PART)
    if subject.scope.group or not whole:
        return
    yield Heading(_("Parts that stop cranes most"), 2)
    yield of_all_records()
    yield Table(
        [Column(Dimension.PART.label, 3), *_columns(), Column(_("Trend"), 1.6, "number")],
        [
            [cell(part), count(part.breakdowns), amount(part.downtime_hours), part.get_frequency_trend_display()]
            for part in with_parts(ordered(parts, listings.first_order(whole))[:MOST_ROWS])
        ],
    )
    notes = [note.text for note in left_out(MOST_ROWS, parts.count(), _("Reliability"))]
    if old := old_models(subject.fleet):
        notes.insert(0, old.sentence)
    if said := joined(*notes, *map(say, cautions(log))):
        yield Paragraph(said, "note")


def _columns() -> list[Column]:
    return [Column(_("Breakdowns"), 1.2, "number"), Column(_("Downtime (hours)"), 1.5, "number")]


def _wear(subject: Subject) -> Iterator[Block]:
    lines = _of_group(WearLine.objects.all(), "crane_id", subject.scope)
    sizes = {key: listing.narrow(lines).count() for key, listing in LISTINGS.items()}
    if not sizes["all"]:
        return
    yield Heading(_("Wear of measured parts"), 2)
    yield subject.of_today()
    unjudged = sizes["in_doubt"] + sizes["unproven"] + sizes["no_limit"]
    figures = [Figure(count(sizes["all"]), LISTINGS["all"].title)]
    figures += [Figure(count(sizes[key]), LISTINGS[key].title, alarming=sizes[key] > 0) for key in ("over", "near")]
    yield Figures([*figures, Figure(count(unjudged), _("Cannot be judged for certain"))])
    pressing = (ordered(LISTINGS[key].narrow(lines), LISTINGS[key].order)[:MOST_PARTS] for key in ("over", "near"))
    if shown := with_cranes([line for each in pressing for line in each][:MOST_PARTS]):
        yield Table(
            [Column(_("Crane"), 2, "code"), Column(_("State"), 1.4), Column(_("Latest value"), 6)],
            [[crane_cell(line.crane), line.state.label, line.sentence] for line in shown],
        )
        yield from left_out(len(shown), sizes["over"] + sizes["near"], _("Measurements"))


def _of_group(rows: QuerySet, crane_field: str, scope: Scope) -> QuerySet:
    cranes = CraneState.objects.in_group(scope.group).values("pk")
    return rows.filter(**{f"{crane_field}__in": cranes}) if scope.group else rows
