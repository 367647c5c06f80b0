"""A campaign's list and its before-and-after comparison, in plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from django.core.cache import cache
from django.utils.translation import gettext as _

from inspections.groups.names import INSPECTOR, grouping_label
from inspections.keys import key_of
from mining.engine.signals.results import Change, Comparison
from mining.signals.listing import signals_for
from mining.signals.models import Campaign
from mining.signals.wording import about
from qizhongjixie.wording import count

if TYPE_CHECKING:
    from mining.reports.table import InspectionTable
    from mining.signals.worklist import Worklist


class Outcome(NamedTuple):
    headline: str
    lines: list[str]
    working: list[str]


def comparison_of(campaign: Campaign, table: "InspectionTable") -> Comparison:
    from mining.signals.searching import campaign_comparison
    from mining.signals.worklist import present_group

    causes = [signal.cause for signal in signals_for(None)]
    asked = (campaign.item_key, present_group(campaign, table), campaign.started_on, campaign.since or None, causes)
    key = f"comparison-{table.version}-{key_of(repr(asked))}"
    return cast(Comparison, cache.get_or_set(key, lambda: campaign_comparison(table, *asked)))


def outcome_of(campaign: Campaign, comparison: Comparison) -> Outcome:
    figures = {
        **{name: count(getattr(comparison, name)) for name in ("observed", "inspections")},
        **{name: count(getattr(comparison, name)) for name in ("observed_before", "inspections_before")},
        **{name: about(getattr(comparison, name)) for name in ("expected", "naive_expected")},
        **{name: count(getattr(comparison, name), 2) for name in ("ratio", "low", "high")},
    }
    working = [
        _(
            "A group that was picked for being extreme tends to look more ordinary afterwards, even if nothing is "
            "done. This is regression to the mean, and “expected” allows for it."
        ),
        _("Before: found in %(observed_before)s of %(inspections_before)s inspections."),
    ]
    if not comparison.inspections:
        lines = [_("No inspection of this group has tested it since the campaign began.")]
    elif not comparison.inspections_before:
        lines = [_("No dated inspection from before the campaign is left to compare with.")]
    else:
        lines = [
            _(
                "Since the campaign began: found in %(observed)s of %(inspections)s inspections, against about "
                "%(expected)s expected without it."
            )
        ]
        working.append(_("The earlier rate alone would give about %(naive_expected)s."))
    if campaign.names_an_inspector:
        lines.insert(0, _("This compares the inspector's own inspections."))
    if comparison.low is not None:
        working.append(_("Found ÷ expected is %(ratio)s, with a 95%% interval of %(low)s to %(high)s."))
    headline, meaning = _verdict(campaign, comparison)
    return Outcome(headline, [*(line % figures for line in lines), meaning], [line % figures for line in working])


def _verdict(campaign: Campaign, comparison: Comparison) -> tuple[str, str]:
    if comparison.change == Change.TOO_EARLY:
        return _("Too early to tell"), _("The comparison appears here once enough new inspections are uploaded.")
    if comparison.change == Change.UNCLEAR:
        return _("No clear change"), _("The difference is within chance. A small change would not show yet.")
    if comparison.observed < comparison.expected:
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
    """Why the list may be shorter or longer than it should be."""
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
