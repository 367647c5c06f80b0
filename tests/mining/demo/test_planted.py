import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone, translation

from inspections.catalogue.review import queue
from mining.demo import breakdowns, measurements, register, signals
from mining.demo.loading import SEED, demo_fleet, load_demo
from mining.demo.owner_files import measured_codes
from mining.demo.parts import PARTS
from mining.fleet.models import CraneState, LookAlike, OpenDefect
from mining.reliability.models import Watch
from qizhongjixie.jobs.progress import SILENT


@pytest.mark.django_db
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_the_site_finds_what_the_demo_plants_and_nothing_else(language):
    """One test, as loading the demo takes seconds."""
    with translation.override(language):
        load_demo(SILENT)
    call_command("reliability", "--json", stdout=(printed := StringIO()))
    report, today = json.loads(printed.getvalue()), timezone.localdate()
    fleet = demo_fleet(today)
    cranes = register.cranes_of(fleet, SEED)

    check_the_signals(demo_fleet(today, chinese=language == "zh-hans"))
    check_the_register(cranes)
    check_the_breakdowns(report, breakdowns.simulate_breakdowns(fleet, cranes, SEED, today))
    check_the_precursors(report["precursors"])
    check_the_wear(report["wear"], measured_codes(cranes).tolist())
    assert not queue.tallies(queue.waiting_phrases(), among=queue.Among.INSPECTIONS)


def check_the_signals(fleet):
    """They come first. The owners differ a little too, and one may follow them."""
    call_command("signals", "--json", stdout=(printed := StringIO()))
    rise, district, inspector = json.loads(printed.getvalue())["signals"][:3]
    rows, kind = fleet.inspections, signals.RISING_TYPE.name_zh if fleet.chinese else signals.RISING_TYPE.name_en
    assert (rise["item"], rise["group"]) == (signals.RISING_ITEM, {"equipment_type": kind})
    since = (rows["equipment_type"] == kind) & (rows["date"] >= rise["since"])
    assert rise["observed"] == fleet.defects.loc[since, signals.RISING_ITEM].sum()
    lasting = {signals.DISTRICT.of(fleet): signals.WORST_DISTRICT, "inspector": signals.LENIENT_INSPECTOR}
    for found, (grouping, value) in zip((district, inspector), lasting.items(), strict=True):
        assert (found["item"], found["since"], found["group"]) == (None, None, {grouping: value.of(fleet)})
        assert found["observed"] == fleet.defects[rows[grouping] == value.of(fleet)].any(axis=1).sum()


def check_the_register(cranes):
    misspelt = dict(LookAlike.objects.values_list("alias__code", "into__code"))
    assert [code.replace("-", "") for code in misspelt.values()] == list(misspelt)
    assert len(misspelt) == breakdowns.MISSPELT
    lacking = CraneState.objects.missing_from_register().values_list("code", flat=True)
    assert set(lacking) == {*cranes["equipment_code"].tail(register.UNLISTED), *misspelt}
    assert CraneState.objects.never_inspected().filter(is_registered=True).count() == register.NEVER_INSPECTED
    assert CraneState.objects.filter(is_retired_by_register=True).count() == register.LONG_GONE
    names = CraneState.objects.registered().values_list("name", flat=True)
    assert len(set(names) - {""}) == len(names)


def check_the_breakdowns(report, simulated):
    stood = {
        (code, start.value // 60_000_000_000 + minute)
        for code, start, minutes in simulated[["equipment_code", "start", "minutes"]].itertuples(index=False)
        for minute in range(0, minutes, 5)
    }
    # The log rounds each stop to a hundredth of an hour.
    assert report["downtime_hours"] == pytest.approx(len(stood) * 5 / 60, abs=1)
    assert report["downtime_hours"] < simulated["minutes"].sum() / 60 - 10
    assert (simulated["start"].dt.hour * 60 + simulated["minutes"] > 24 * 60).any()

    parts = {part["item"]: part for part in report["parts"]}
    counts = simulated["part"].value_counts().to_dict()
    vague = [counts.pop(key) for key in PARTS if key not in parts]
    assert {key: parts[key]["breakdowns"] for key in counts} == counts
    assert [part["breakdowns"] for key, part in parts.items() if key not in PARTS] == vague
    assert len(vague) == 2

    trends = {(key, part[trend]) for key, part in parts.items() for trend in ("frequency_trend", "repair_trend")}
    assert {each for each in trends if each[1] in ("better", "worse")} == {(breakdowns.WORSENING, "worse")}
    assert report["recurrence"]["is_beyond_chance"]
    often_again = [key for key, part in parts.items() if part["repeats"] > 0.1 * part["breakdowns"]]
    assert often_again == [each.first for each in breakdowns.FAILED_REPAIRS]


def check_the_precursors(rules):
    planted = {(each.first, False, each.then) for each in breakdowns.AFTER_FINDINGS}
    planted |= {(each.first, True, each.then) for each in breakdowns.AFTER_BREAKDOWNS}
    assert {(rule["first"], rule["first_is_breakdown"], rule["then"]) for rule in rules} == planted
    assert Watch.objects.open().values("precursor").distinct().count() == len(planted)


def check_the_wear(lines, codes):
    def found(is_chosen):
        return {(line["equipment_code"], line["quantity"]) for line in lines if is_chosen(line)}

    def planted(*parts):
        return {(codes[part.crane], part.quantity) for part in parts}

    assert len(lines) == len(codes) * len(measurements.NOMINALS)
    assert found(lambda line: line["state"] == "over") == planted(measurements.OVER)
    assert found(lambda line: line["state"] == "near") == planted(*measurements.NEAR)
    assert found(lambda line: line["replaced_on"]) == planted(measurements.REPLACED)
    assert OpenDefect.objects.filter(crane__code=codes[measurements.OVER.crane], phrase__item="wire_rope").exists()
