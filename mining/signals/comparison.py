"""A campaign's list and its before-and-after comparison, in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _

from inspections.groups.names import INSPECTOR, grouping_label
from mining.engine.signals.results import Change, Comparison
from mining.signals.listing import signals_for
from mining.signals.models import Campaign
from mining.signals.wording import about, recording_notes
from qizhongjixie.pages.numbers import count
from qizhongjixie.version_cache import remembered

if TYPE_CHECKING:
    from mining.fleet.rates.table import InspectionTable
    from mining.signals.worklist import Worklist


class Rate(NamedTuple):
    found: int
    tested: int

    @property
    def share(self) -> float | None:
        return self.found / self.tested if self.tested else None


class Outcome(NamedTuple):
    headline: str
    lines: list[str]
    working: list[str]
    rates: list[tuple[str, list[Rate]]]


def comparison_of(campaign: Campaign, table: "InspectionTable") -> Comparison:
    from mining.signals.searching import campaign_comparison
    from mining.signals.worklist import present_group

    causes = [signal.cause for signal in signals_for(None)]
    asked = (campaign.item_key, present_group(campaign, table), campaign.started_on, campaign.since or None, causes)
    return remembered("comparisons", table.version, asked, lambda: campaign_comparison(table, *asked))


def outcome_of(campaign: Campaign, comparison: Comparison) -> Outcome:
    figures = {
        **{name: count(getattr(comparison, name)) for name in ("observed", "inspections")},
        **{
            name: about(getattr(comparison, name) or 0) for name in ("expected", "naive_expected", "expected_with_rest")
        },
        **{name: count(getattr(comparison, name), 2) for name in ("ratio", "low", "high")},
    }
    lines, working = (
        [],
        [
            _(
                "A group that was picked for being extreme tends to look more ordinary afterwards, even if nothing is "
                "done. This is regression to the mean, and “expected” allows for it."
            ),
            _("It also allows for the types and ages of the cranes that were inspected, and for the other signals."),
        ],
    )
    if campaign.names_an_inspector:
        lines.append(_("This compares the inspector's own inspections."))
    if not comparison.inspections:
        lines.append(_("No inspection of this group that can be compared has tested it since the campaign began."))
    elif not comparison.inspections_before:
        lines.append(_("No dated inspection from before the campaign is left to compare with."))
    elif comparison.change != Change.UNLIKE:
        lines += _expectations(campaign, comparison)
        working.append(_("The earlier rate alone would give about %(naive_expected)s."))
    if comparison.low is not None:
        working.append(_("Found ÷ expected is %(ratio)s, with a 95%% interval of %(low)s to %(high)s."))
    headline, meaning = _verdict(campaign, comparison)
    lines, working = ([line % figures for line in each] for each in (lines, working))
    return Outcome(headline, [meaning, *lines], working, _plain_rates(campaign, comparison))


def _expectations(campaign: Campaign, comparison: Comparison) -> Iterator[str]:
    yield _(
        "Since the campaign began: found in %(observed)s of %(inspections)s inspections, against about %(expected)s "
        "expected from the group's own past."
    )
    if comparison.expected_with_rest is not None:
        yield _("Allowing also for how the rest of the fleet has changed, about %(expected_with_rest)s were expected.")
    elif campaign.group:
        yield _("The rest of the fleet has too few results to show whether it has changed as well.")


def _plain_rates(campaign: Campaign, comparison: Comparison) -> list[tuple[str, list[Rate]]]:
    """Before and after. Rates that were not recorded alike are not set side by side."""
    if comparison.change == Change.UNLIKE:
        return []
    own = [
        Rate(comparison.observed_before, comparison.inspections_before),
        Rate(comparison.observed, comparison.inspections),
    ]
    rest = [
        Rate(comparison.rest_observed_before, comparison.rest_inspections_before),
        Rate(comparison.rest_observed, comparison.rest_inspections),
    ]
    return (
        [(_("This group"), own), (_("The rest of the fleet"), rest)]
        if campaign.group
        else [(_("The whole fleet"), own)]
    )


def _verdict(campaign: Campaign, comparison: Comparison) -> tuple[str, str]:
    if comparison.change == Change.TOO_EARLY:
        return _("Too early to tell"), _("The comparison appears here once enough new inspections are uploaded.")
    if comparison.change == Change.UNLIKE:
        meaning = _("The files leave out clean inspections, or record other items than before the campaign began.")
        return _("These records cannot show a change"), meaning
    if comparison.change == Change.UNCLEAR:
        return _("No clear change"), _("The group's own rate has not clearly moved. A small change would not show yet.")
    if comparison.change in (Change.FELL_ALIKE, Change.ROSE_ALIKE):
        meaning = _("The rest of the fleet may have changed as much, so this says little about the campaign.")
        if comparison.change == Change.FELL_ALIKE:
            return _("Fewer defects are being found, but perhaps not only here"), meaning
        return _("More defects are being found, but perhaps not only here"), meaning
    if comparison.change == Change.IMPROVED:
        if campaign.is_adverse:
            meaning = _("The fall is more than chance explains. It need not be the campaign's doing.")
        else:
            meaning = _("Too little was being found already, so this is a further reason to look.")
        return _("Fewer defects are being found"), meaning
    if campaign.is_adverse:
        meaning = _("The fault may be spreading, or the campaign's inspections may be looking harder for it.")
    else:
        meaning = _("The inspections may have become more thorough, or the cranes worse.")
    return _("More defects are being found"), meaning


def rule_of(campaign: Campaign, worklist: "Worklist") -> str:
    """Which cranes are on the list, and what takes them off."""
    figures = {"day": campaign.counts_from, "matching": count(worklist.matching)}
    if not campaign.names_an_inspector:
        rule = _(
            "The list has those of the group's %(matching)s cranes in service that have had no inspection since "
            "%(day)s. Each comes off when its inspection is uploaded."
        )
    elif campaign.counts_from:
        rule = _(
            "The list has the cranes in service whose latest inspection was this inspector's, from %(day)s on. Each "
            "comes off when a later one by someone else is uploaded."
        )
    else:
        rule = _(
            "The list has the cranes in service whose latest inspection was this inspector's. Each comes off when a "
            "later one by someone else is uploaded."
        )
    if campaign.item:
        return f"{rule % figures} " + _("A visit that did not test this item does not count.")
    return rule % figures


def warnings_of(campaign: Campaign, table: "InspectionTable", worklist: "Worklist") -> Iterator[str]:
    """Why the list may be shorter or longer than it should be, and what the comparison leaves out."""
    from mining.signals.worklist import cranes_not_stating, present_group

    group = present_group(campaign, table)
    for name in group:
        if name != INSPECTOR and (cranes := cranes_not_stating(name, group)):
            message = _("Cranes in service whose “%(grouping)s” is not known, and which are not listed: %(count)s.")
            yield message % {"grouping": grouping_label(name), "count": count(cranes)}
    if not all(table.spelling(name, value) for name, value in campaign.group.items()):
        yield _("No record is in this group any more. Its upload may have been withdrawn, or its name corrected.")
    elif not worklist.matching:
        yield _("No crane in service is known to be in this group. A record needs a crane's code to be listed.")
    elif not worklist.total and not campaign.names_an_inspector:
        yield _("Every crane had been inspected since that date already. Choose a later date to list some again.")
    if campaign.item and not table.item(campaign.item.key):
        yield _("No record names this item any more, so no inspection counts. It may have been placed under another.")
    if worklist.unsigned:
        message = _("Cranes that stay on the list because their later inspection names no inspector: %(count)s.")
        yield message % {"count": count(worklist.unsigned)}
    if worklist.partly_seen:
        message = _("Cranes that stay on the list because their visit tested under half of what is usual: %(count)s.")
        yield message % {"count": count(worklist.partly_seen)}
    yield from _not_compared(campaign.item_key, table, group)


def _not_compared(key: str | None, table: "InspectionTable", group: dict[str, str]) -> Iterator[str]:
    from mining.fleet.rates.comparable import recording_of
    from mining.signals.partial_inspections import partial_visits

    recording, rows = recording_of(table), table.in_group(group)
    yield from recording_notes(recording.left_out(rows), among_findings=recording.is_among_findings)
    if partial := int((partial_visits(table, key) & recording.rows & rows).sum()):
        message = _("Inspections that are not compared, as they tested under half of what is usual: %(count)s.")
        yield message % {"count": count(partial)}
    if key and (uneven := int((recording.uneven(key) & rows).sum())):
        message = _("Inspections that are not compared, as their files record this item differently: %(count)s.")
        yield message % {"count": count(uneven)}
