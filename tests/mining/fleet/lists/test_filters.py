import pytest

from mining.fleet.lists.filters import CraneFilter, DefectFilter
from mining.fleet.refresh.freshness import current_fleet
from tests.mining.fleet.fleet import STOP, written
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def shown(text):
    """The codes on the list of cranes, and the report numbers on that of defects."""
    current_fleet()
    cranes, defects = (each({"location": text}).rows for each in (CraneFilter, DefectFilter))
    return sorted(cranes.values_list("code", flat=True)), sorted(
        defects.values_list("inspection__report_no", flat=True)
    )


@pytest.mark.parametrize("heading", ["车间", "所在分厂", "作业区", "所属部门", "Workshop", "Factory"])
def test_a_kept_column_says_which_plant_or_workshop(heading):
    places = {"A": "一车间", "B": "二车间", "C": 'Bay (3) "N"', "": "一车间"}
    rows = [
        written(code, "2024-01-15", STOP, report_no=f"R{code}", 区县="东区", **{heading: place})
        for code, place in places.items()
    ]
    import_rows(rows)
    assert shown("一车间") == (["A"], ["R", "RA"])
    assert shown("车间") == (["A", "B"], ["R", "RA", "RB"])
    assert shown('bay (3) "') == (["C"], ["RC"])
    assert shown("东区") == shown(".") == shown("]") == ([], [])


def test_a_crane_is_in_the_workshop_that_its_records_last_named():
    days = {"2024-01-15": "一车间", "2025-01-15": "二车间"}
    import_rows([written("A", day, STOP, report_no=day, 车间=place) for day, place in days.items()])
    assert (shown("一车间"), shown("二车间")) == (([], []), (["A"], ["2025-01-15"]))
