from datetime import date

import pytest

from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import current_fleet
from tests.mining.fleet.fleet import visit
from tests.support import import_rows

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("kind", "days", "due"),
    [
        ("塔式起重机", ["2023-02-10"], date(2024, 2, 29)),
        ("桥式起重机", ["2023-02-10"], date(2025, 2, 28)),
        ("塔式起重机", ["2022-03-10", "2023-06-20"], date(2024, 3, 31)),
        ("塔式起重机", ["2022-03-10", "2023-01-20"], date(2024, 1, 31)),
        ("塔式起重机", ["2019-03-10", "2023-06-20"], date(2024, 3, 31)),
        ("塔式起重机", [""], None),
        ("不明设备", ["2023-02-10"], None),
    ],
    ids=["yearly", "two-yearly", "late", "early", "years missed", "undated", "unknown type"],
)
def test_the_due_month_follows_the_type_and_is_not_moved_by_lateness(kind, days, due):
    import_rows([visit("A", day, equipment_type=kind) for day in days])
    current_fleet()
    assert CraneState.objects.get().due_on == due


def test_a_reinspection_moves_neither_the_due_month_nor_the_latest_inspection_and_blanks_keep_the_type():
    import_rows([visit("A", "2023-02-10", "cab", equipment_type="塔式起重机"), visit("A", "2023-05-10", kind="复检")])
    current_fleet()
    crane = CraneState.objects.get()
    assert (crane.due_on, crane.last_date, crane.inspections) == (date(2024, 2, 29), date(2023, 2, 10), 1)
