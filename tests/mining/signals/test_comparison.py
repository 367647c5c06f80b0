"""What a campaign's page takes for a look at a crane, and for a change."""

import re

import pytest
from django.utils.html import strip_tags

from inspections.language.attributes import ATTRIBUTES
from mining.fleet.merging.names import join_names
from mining.signals import campaigns
from tests.mining.signals.fleets import FINDINGS, days_ago, store_signals, visit
from tests.mining.signals.test_campaigns import ACME, LIMITER, progress, started
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def words(client, campaign):
    return re.sub(r"\s+", " ", strip_tags(client.get(campaign.get_absolute_url()).text.replace("><", "> <")))


def fleet(days, own, rest):
    """200 of Acme's cranes and 400 others, of which so many in ten have a defect."""
    shares = [own] * 200 + [rest] * 400
    return [
        visit(number, days, LIMITER if (number + days) % 10 < share else "")
        | ({"owner": f"O{number % 7}"} if number >= 200 else {})
        for number, share in enumerate(shares)
    ]


@pytest.mark.parametrize(
    ("own", "rest", "headline"),
    [
        (5, 7, "No clear change"),
        (5, 1, "No clear change"),
        (2, 1, "Fewer defects are being found, but perhaps not only here"),
        (8, 6, "More defects are being found, but perhaps not only here"),
        (2, 3, "Fewer defects are being found The fall"),
    ],
)
def test_the_verdict_needs_the_groups_own_rate_to_move_and_both_plain_rates_are_shown(as_manager, own, rest, headline):
    import_rows(fleet(105, 5, 3))
    campaign = started(direction="high", since=None)
    import_rows(fleet(0, own, rest))
    page = words(as_manager, campaign)
    assert headline in page
    assert f"This group 50.0% 100 of 200 {own}0.0% {own * 20} of 200" in page
    assert f"The rest of the fleet 30.0% 120 of 400 {rest}0.0% {rest * 40} of 400" in page
    assert 85 <= int(re.search(r"about (\d+) expected from the group", page)[1]) <= 100


def test_a_list_of_findings_is_no_rise(as_manager):
    import_rows(fleet(105, 5, 3))
    campaign = started(direction="high", since=None)
    import_rows([row for row in fleet(0, 5, 3) if row["finding"]])
    assert "These records cannot show a change" in words(as_manager, campaign)


def only(number, days, attributes, **fields):
    untested = dict.fromkeys(set(ATTRIBUTES) - set(attributes), "未检测")
    return ledger_row(number, date=days_ago(days), report_no=f"R{number}-{days}", owner="Acme", **untested, **fields)


@pytest.mark.parametrize(("group", "direction"), [(ACME, "high"), ({"inspector": "Wu"}, "low")])
def test_a_visit_that_tested_a_small_part_is_no_look_for_any_defect(as_manager, group, direction):
    import_rows([only(number, 400, ATTRIBUTES, inspector="Wu") for number in (1, 2, 3)])
    campaign, names = started(group=group, direction=direction, since=None), list(ATTRIBUTES)
    import_rows([only(1, 0, names[:1], inspector="Li"), only(2, 0, names[:7], inspector="Li")])
    import_rows([visit(3, 0, "某处有一种说不清的毛病", inspector="Li")])
    assert progress(campaign) == (["C1"], 2)
    assert "their visit tested under half of what is usual: 1." in words(as_manager, campaign)


def test_a_checklist_of_one_item_counts_for_that_item_alone(as_manager):
    import_rows([visit(number, 400, FINDINGS["wire_rope"] * (number % 2)) for number in range(40)])
    signals = store_signals((None, ACME, "high", None), ("wire_rope", ACME, "high", None))
    by_item = {signal.item_key: campaigns.start_campaign(signal, None)[0] for signal in signals}
    rows = [visit(number, 0) | {"钢丝绳": "√" if number else "×"} for number in range(40)]
    import_rows([{name: value for name, value in row.items() if name not in ("finding", "verdict")} for row in rows])
    assert (progress(by_item[None])[1], progress(by_item["wire_rope"])[1]) == (0, 40)
    page = words(as_manager, by_item[None])
    assert "not compared, as they tested under half of what is usual: 40." in page
    assert "Fewer defects" not in page


def test_a_signal_keeps_its_campaign_when_its_groups_name_is_joined_to_another(as_manager):
    import_rows([visit(1, 400, LIMITER), visit(2, 400, owner="Acme Works")])
    campaign = started(direction="high", since=None)
    join_names([("owner", "Acme", "Acme Works")], None)
    [signal] = store_signals((None, {"owner": "Acme Works"}, "high", None))
    assert signal.pk != campaign.signal_id
    assert campaigns.start_campaign(signal, None) == (campaign, False)
    assert as_manager.get(signal.get_absolute_url()).context["running"] == campaign
    assert progress(campaign) == (["C1", "C2"], 0)
