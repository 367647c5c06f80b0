"""Which breakdowns, register rows and measurements are the same record."""

import random
from datetime import time

import numpy as np
import pytest

from inspections.catalogue.store import current_catalogue
from inspections.models import Equipment, Inspection
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.versions import restore, withdraw
from inspections.uploads.storing.withdrawing import withdraw_inspection
from mining.fleet.decisions import merge_cranes
from tests.inspections.uploads.storing.built import current, listed, measured, record, records_of, stop, store

pytestmark = pytest.mark.django_db

OTHER = stop(equipment_code="C2")


def values():
    rows = Inspection.objects.current().exclude(measurements=None)
    return sorted(rows.values_list("measurements__name", "measurements__value"))


def test_a_breakdown_keeps_its_details_and_a_blank_is_not_zero():
    store(stop(downtime_hours=0, cost=1234.56, action="Relined"), stop(start_time=None, downtime_hours=None))
    assert current("start_time", "downtime_hours", "cost", "action") == [
        (time(8), 0, 1234.56, "Relined"),
        (None, None, None, ""),
    ]


def test_blank_details_leave_the_keys_as_they_were_released():
    rows = [
        record("statutory", report_no="R1", finding="钢丝绳断丝"),
        record("breakdown"),
        record("self-check", date=None),
    ]
    blank = {"part": "", "location": "", "start_time": None, "cost": np.nan, "is_out_of_use": False}
    for each in (rows, [row | blank for row in rows]):
        keys = Keyed.of(records_of(each), current_catalogue()).keys
        assert keys.identity.tolist() == [8931275740562833189, -5818353471130266915, 3923609423962570885]
        assert keys.content.tolist() == [8851663231168184482, 8860713514139002721, 3923609423962570885]


def test_only_exact_repeats_are_dropped_in_a_file_and_across_files():
    first = store(stop(), stop(), stop(downtime_hours=3), stop(location="Mill"))
    second = store(stop(downtime_hours=3), stop(date="2024-03-16"))
    assert (first.new, first.duplicates, second.same, second.new, len(current("pk"))) == (3, 1, 1, 1, 4)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (stop(), stop(start_time="14:00:00")),
        (stop(), stop(part="Motor")),
        (stop(mechanism="Main hoist"), stop(mechanism="Trolley")),
        (stop(description="Slips"), stop(description="Will not open")),
        (stop(start_time=None), stop(start_time=None, part="Motor")),
        (stop(start_time=None), stop(start_time=None, downtime_hours=3)),
        (stop(report_no="W1"), stop(report_no="W2")),
    ],
)
def test_two_breakdowns_of_one_day_in_two_files_both_count(first, second):
    store(first)
    assert (store(second).new, len(current("pk"))) == (1, 2)


@pytest.mark.parametrize(
    ("first", "change"),
    [
        (stop(), {"downtime_hours": 3}),
        (stop(), {"action": "Relined", "cost": 80}),
        (stop(part="", description="Slips"), {"downtime_hours": 3}),
        (stop(report_no="W1"), {"start_time": "09:00:00", "part": "Motor"}),
        (stop(start_time=None, downtime_hours=None), {"downtime_hours": 3}),
    ],
)
def test_a_corrected_breakdown_is_a_new_version_until_its_file_is_withdrawn(first, change):
    store(first)
    was = Inspection.objects.get()
    correction = store(first | change, first | change)
    assert (correction.changed, correction.duplicates, current("replaces")) == (1, 1, [was.pk])
    withdraw(correction, None)
    assert current("pk") == [was.pk]


@pytest.mark.parametrize(("others", "name"), [([OTHER], None), ([], "log.csv")])
def test_a_copy_of_a_file_corrects_a_breakdown_that_has_no_time(others, name):
    store(stop(start_time=None), *others, name=name)
    assert store(stop(start_time=None, downtime_hours=3), *others, name=name).changed == 1


def test_a_row_beside_the_one_that_it_resembles_is_another_breakdown():
    store(stop())
    assert store(stop(), stop(downtime_hours=3)).new == 1


def test_a_file_that_was_withdrawn_for_its_correction_is_restored_without_doubles():
    withdraw(first := store(stop()), None)
    store(stop(downtime_hours=3))
    restore(first, None)
    assert current("downtime_hours") == [3]


def test_a_breakdown_that_was_withdrawn_by_hand_stays_out_of_the_next_log():
    store(stop())
    withdraw_inspection(Inspection.objects.get(), None)
    store(stop(), OTHER)
    assert current("equipment_code") == ["C2"]


@pytest.mark.parametrize("reader", [1, 2])
def test_a_breakdown_that_an_older_reader_stored_is_completed_and_not_doubled(reader):
    store(record("breakdown", finding="Brake slips"), record("breakdown", finding="Motor hot"), reader=reader)
    rows = [stop(part="Rope", description="Kinked"), stop(part="", description="Motor hot", downtime_hours=5)]
    upload = store(*rows)
    assert (upload.new, upload.changed) == (1, 1)
    assert current("findings__phrase__text", "downtime_hours") == [("Brake slips", None), ("Rope", 2), ("Motor hot", 5)]
    assert store(*rows).same == 2


def test_a_log_that_an_older_reader_took_for_inspections_is_not_doubled():
    days = [f"2024-03-1{n}" for n in range(3)]
    store(*(record("statutory", date=day, finding="Brake slips") for day in days), reader=1)
    store(*(stop(date=day, description="Brake slips") for day in days))
    assert current("record_kind") == ["breakdown"] * 3


def test_a_true_inspection_stays_beside_that_days_breakdown():
    store(*(record("statutory", date=f"2024-03-1{n}", finding="Brake slips") for n in range(4, 7)), reader=1)
    assert store(stop(description="Brake slips")).new == 1


def test_one_breakdown_under_two_merged_codes_counts_once():
    store(stop(), OTHER, OTHER | {"part": "Motor"})
    merge_cranes(*Equipment.objects.all(), None)
    assert current("part") == ["Brake", "Motor"]


@pytest.mark.parametrize("seed", range(4))
def test_overlapping_and_corrected_exports_of_a_log_agree_with_the_log(seed):
    chance, sent = random.Random(seed), {}
    slots = [(crane, f"0{hour}:00:00", part) for crane in "AB" for hour in (7, 8, 9) for part in ("Brake", "Motor")]
    log = dict.fromkeys(slots, 1.0)
    for _ in range(8):
        log |= {slot: float(chance.randrange(4)) for slot in chance.sample(slots, 3)}
        export = {slot: log[slot] for slot in chance.sample(slots, 5)}
        store(*(stop(equipment_code=c, start_time=t, part=p, downtime_hours=h) for (c, t, p), h in export.items()))
        sent |= export
        stored = current("equipment_code", "start_time", "part", "downtime_hours")
        assert sorted(((c, str(t), p), h) for c, t, p, h in stored) == sorted(sent.items())


def test_a_newer_register_replaces_a_cranes_row_whatever_its_dates():
    store(listed("C1"), listed("C2"))
    upload = store(listed("C1", date="2024-05-01", location="Mill", is_out_of_use=True))
    assert (upload.changed, current("location", "is_out_of_use")) == (1, [("", False), ("Mill", True)])


def test_measurements_of_one_day_from_two_files_both_count():
    store(record("statutory", report_no="R1"))
    store(measured(("Rope", 19.5, "main"), report_no="R1"))
    store(measured(("Hook", 101.0), ("Rope", 15.0, "auxiliary"), report_no="R1"))
    assert values() == [("Hook", 101), ("Rope", 15), ("Rope", 19.5)]


def test_a_corrected_value_replaces_only_itself():
    store(measured(("Rope", 91.5), ("Hook", 101.0)), name="ropes.csv")
    upload = store(measured(("Rope", 19.5), ("Lining", 8.0)), name="ropes.csv")
    assert (upload.changed, upload.new) == (1, 1)
    assert values() == [("Hook", 101), ("Lining", 8), ("Rope", 19.5)]


def test_a_value_in_an_inspections_row_is_part_of_its_content():
    store(record("statutory", values=[("Rope", 19.5), ("Hook", 101.0)]))
    assert store(record("statutory", values=[("Hook", 101.0), ("Rope", 19.5)])).same == 1
    assert store(record("statutory", values=[("Hook", 19.5), ("Rope", 101.0)])).changed == 1
    assert values() == [("Hook", 19.5), ("Rope", 101)]
