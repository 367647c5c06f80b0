from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.models import Equipment
from mining.fleet.labels import cranes_by_id
from mining.fleet.lists.queries import ordered
from mining.fleet.merging.codes import open_offers
from mining.forecast import breakdown_wording
from mining.reliability import listings, wording
from mining.reliability.models import CraneReliability, Figures, Group, Summary
from mining.reliability.naming import described, with_parts
from mining.reliability.wording import amount
from mining.wear.models import WearLine
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.database.snapshot import snapshot
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.translations import say

MOST_LINES = 10


class Command(SiteCommand):
    help = gettext_lazy(
        "Print downtime, each crane's chance of a breakdown in 30 days, precursors, and parts near their limit."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help=_("print JSON, with every crane and part"))

    def handle(self, *args: Any, **options: Any) -> None:
        from mining.fleet.refresh.full import refresh_fleet

        refresh_fleet(self.progress())
        with snapshot():
            self._print(as_json=options["json"])

    def _print(self, *, as_json: bool) -> None:
        summary, whole = Summary.objects.first(), listings.whole_fleet()
        if not summary:
            self.tell(Message("No breakdown is stored. Import a log with `qizhongjixie analyze FILE`."))
        if open_offers().exists():
            self.tell(Message("Some codes look like one crane, and count as two until they are merged under Cranes."))
        if as_json:
            self.write_json(_as_json(summary, whole))
        else:
            lines = [*(_breakdown_lines(summary, whole) if summary and whole else ()), *_warning_lines()]
            self.stdout.write("\n".join(lines))


def _as_json(summary: Summary | None, whole: Group | None) -> dict[str, Any]:
    from mining.reliability import serializers
    from mining.wear.deriving import wear_json

    report = {"breakdowns": 0, "downtime_hours": 0, "backtest": {}}
    if summary and whole:
        report = serializers.WholeFleetSerializer(whole).data | serializers.BreakdownLogSerializer(summary).data
        for dimension in listings.GROUPINGS:
            groups = ordered(listings.groups_of(dimension), listings.first_order(whole))
            report[f"{dimension}s"] = _without_ids(serializers.GroupSerializer(with_parts(groups), many=True).data)
    return report | {
        "equipment": _cranes_json(),
        "precursors": _without_ids(serializers.PrecursorSerializer(listings.precursors(), many=True).data),
        "wear": _without_ids(wear_json()),
    }


def _cranes_json() -> Iterator[dict[str, Any]]:
    """The cranes, the riskiest first. They are loaded in chunks; only their order is held in memory."""
    from mining.reliability.serializers import CraneReliabilitySerializer

    code = Equipment.objects.filter(pk=OuterRef("pk")).values(own=Coalesce("merged_into__code", "code"))
    places = CraneReliability.objects.values_list("risk", Subquery(code), "pk")
    for part in in_parts(
        [pk for *_place, pk in sorted((-(risk or 0), code, pk) for risk, code, pk in places.iterator())]
    ):
        rows = CraneReliability.objects.in_bulk(part)
        yield from _without_ids(CraneReliabilitySerializer(described(rows[pk] for pk in part), many=True).data)


def _without_ids(rows: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Drop the ids, so that equal records print equal output."""
    return ({key: value for key, value in row.items() if key not in ("id", "crane_id")} for row in rows)


def _breakdown_lines(summary: Summary, whole: Group) -> Iterator[str]:
    yield _("Breakdowns") + f": {count(whole.breakdowns)}"
    if summary.first_date:
        yield _("Period") + f": {summary.first_date} – {summary.last_date}"
    yield _("Downtime (hours)") + f": {amount(whole.downtime_hours)}"
    yield _("Days between breakdowns") + _estimate(whole, "days_between", whole.get_frequency_trend_display())
    yield _("Hours to repair") + _estimate(whole, "repair_hours", whole.get_repair_trend_display())
    yield from map(say, [wording.recurrence_sentence(summary.recurrence), *wording.cautions(summary)])

    order = listings.first_order(whole)
    cranes = described(ordered(CraneReliability.objects.filter(breakdowns__gt=0), order)[:MOST_LINES])
    yield from _table(_("Crane"), [(row, str(row.crane)) for row in cranes])
    for dimension in listings.GROUPINGS:
        groups = ordered(listings.groups_of(dimension), order)[:MOST_LINES]
        yield from _table(str(dimension.label), [(group, str(group)) for group in groups])

    if summary.as_of:
        yield "\n" + _("Chance of a breakdown in the 30 days from %(day)s") % {"day": summary.as_of}
        for row in described(ordered(listings.cranes_at_risk(), "-risk")[:MOST_LINES]):
            yield f"{percent(row.risk):>6}  {row.crane}  {'; '.join(part.item.name for part in row.likeliest)}"
        yield from map(say, breakdown_wording.notes(summary.backtest))
        for score in breakdown_wording.scores(summary.backtest) if summary.backtest["enough_history"] else ():
            yield f"  AUC {score['auc']:.3f}  Brier {score['brier']:.3f}  {say(score['name'])}"


def _estimate(figures: Figures, field: str, trend: str) -> str:
    value, low, high = (wording.estimate(getattr(figures, field + end)) for end in ("", "_low", "_high"))
    return f": {value} ({low} – {high})  {trend}"


def _table(heading: str, rows: list[tuple[Any, str]]) -> Iterator[str]:
    if rows:
        yield "\n" + " | ".join([_("Downtime (hours)"), _("Breakdowns"), heading])
    yield from (f"{amount(row.downtime_hours):>10} {count(row.breakdowns):>8}  {name}" for row, name in rows)


def _warning_lines() -> Iterator[str]:
    if rules := list(listings.precursors()):
        yield "\n" + _("Precursors")
        yield from (f"  {rule}" for rule in rules)
    if lines := [*WearLine.objects.over_limit(), *WearLine.objects.near_limit()]:
        yield "\n" + _("Parts over or near their limit")
        cranes = cranes_by_id(line.crane_id for line in lines)
        yield from (f"  {cranes[line.crane_id]}  {line.sentence}" for line in lines)
