"""When a later file corrects a stored breakdown or value, and when it must not."""

import pytest
from django.urls import reverse

from inspections.models import Equipment, Inspection
from inspections.uploads.storing.versions import restore, withdraw
from inspections.uploads.unregistered import unregistered_cranes
from mining.fleet.decisions import merge_cranes
from tests.inspections.records.test_importing_downloads import fetch, kinds, languages
from tests.inspections.uploads.logs import LOG, REGISTER, ROPES, gauged, logged
from tests.inspections.uploads.pages import page_of, press, send
from tests.inspections.uploads.storing.built import current, stop, store
from tests.inspections.uploads.test_other_kinds import correct
from tests.mining.fleet.fleet import open_items
from tests.support import import_rows

pytestmark = pytest.mark.django_db

ORDERS = [
    logged(f"C{n}", **{"Work order": f"W{n}", "Work type": "CM", "Failed part": "", "Description": "Trips; again"})
    for n in range(3)
]


def values():
    return sorted(current("measurements__value"))


def download(client, record_kind, kind="csv", language="en"):
    return fetch(client, f"/inspections/download/?format={kind}&record_kind={record_kind}", language)


def test_a_second_reading_of_the_day_counts_beside_the_first_and_each_file_corrects_its_own():
    first = import_rows([gauged(18.4)], name="wang.csv")
    assert import_rows([gauged(19.8)], name="li.csv").new == 1
    assert (values(), len(open_items())) == ([18.4, 19.8], 1)
    import_rows([gauged(19.7)], name="li.csv")
    assert import_rows([gauged(19.7), gauged(18.4)], name="both.csv").same == 2
    assert values() == [18.4, 19.7]
    import_rows([gauged(19.4)], name="wang.csv")
    assert (values(), open_items(), first.new) == ([19.4, 19.7], [], 1)


def test_a_reading_that_is_restored_counts_beside_one_that_came_meanwhile():
    withdraw(first := import_rows([gauged(18.4)], name="wang.csv"), None)
    import_rows([gauged(19.8)], name="li.csv")
    restore(first, None)
    assert values() == [18.4, 19.8]


def test_a_copy_under_another_name_corrects_a_value():
    import_rows(ROPES, name="ropes.csv")
    assert import_rows([ROPES[0], gauged(19.4, "C2")], name="ropes (2).csv").changed == 1
    assert values() == [19.4, 19.8]


def test_sheets_that_agree_only_here_and_there_are_no_copies():
    def sheet(*diameters):
        day = {"测量日期": "2024-03-15", "断丝数": 0, "公称直径": 20}
        return [{"设备代码": f"C{n}"} | day | {"钢丝绳直径": each} for n, each in enumerate(diameters)]

    import_rows(sheet(18.4, 19.5, 19.6, 19.9), name="wang.csv")
    assert import_rows(sheet(19.8, 19.4, 19.7, 19.9), name="li.csv").changed == 0


@languages
@kinds
@pytest.mark.parametrize(
    ("record_kind", "rows"),
    [
        ("breakdown", [*LOG, *ORDERS]),
        ("register", REGISTER),
        ("measurement", [*ROPES, gauged(19.5) | {"限值": "≥19"}, gauged(">19.5", "C4")]),
    ],
)
def test_a_download_that_is_uploaded_again_changes_nothing(as_manager, language, kind, record_kind, rows):
    import_rows(rows)
    upload = import_rows(download(as_manager, record_kind, kind, language), name=f"download.{kind}")
    assert (upload.new, upload.changed) == (0, 0)


def test_no_unchanged_row_undoes_a_correction_by_hand(as_admin):
    import_rows(ORDERS)
    stale = download(as_admin, "breakdown")
    correct(as_admin, Inspection.objects.get(report_no="W1"), downtime_hours=6)
    fresh = download(as_admin, "breakdown")
    files = [fresh, stale, [*ORDERS, logged("C7")], fresh.replace(b"Relined", b"Reset"), [*ORDERS, logged("C8")]]
    for number, content in enumerate(files):
        import_rows(content, name=f"{number}.csv")
        assert Inspection.objects.current().get(report_no="W1").downtime_hours == 6


def test_a_copy_of_a_log_corrects_the_description_of_a_stop():
    other = stop(equipment_code="C2")
    store(stop(part="", description="Pendant dead"), other)
    assert store(stop(part="", description="Pendant cable broken"), other).changed == 1
    assert current("description") == ["", "Pendant cable broken"]


def test_cranes_that_the_register_lacks_lead_to_the_look_alike_codes(as_admin):
    assert unregistered_cranes([import_rows([logged("X9")])]) == 0
    assert unregistered_cranes([import_rows(REGISTER)]) == 1
    press(as_admin, upload := send(as_admin, [logged("炼钢 C1#"), logged("C2")]), {"import": ""})
    link = f"//p/a[@href='{reverse('fleet:look_alikes')}']"
    assert (unregistered_cranes([upload]), len(page_of(as_admin, upload).xpath(link))) == (1, 1)
    merge_cranes(*(Equipment.objects.get(code=code) for code in ("炼钢 C1#", "C1")), None)
    assert page_of(as_admin, upload).xpath(link) == []
