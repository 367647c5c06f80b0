import pytest
from django.core.files.base import ContentFile

from inspections.groups.models import Grouping, kept_groupings
from inspections.models import Understanding
from inspections.uploads.importing import import_files
from inspections.uploads.storing.versions import withdraw
from tests.inspections.groups.support import groups_in_use
from tests.inspections.uploads.pages import page_of, send, words_of
from tests.support import csv_bytes, import_rows, ledger_row

pytestmark = pytest.mark.django_db

DISTRICTS = ["临港区", "城东区", "高新区", "江北区"]
FIRMS = ["Acme", "Borealis", "Crown"]


def year(number, columns, cranes=range(12)):
    """The cranes take each column's values in turn."""
    return [
        ledger_row(crane, report_no=f"{number}-{crane}", date=f"{number}-03-15")
        | {heading: values[crane % len(values)] for heading, values in columns.items()}
        for crane in cranes
    ]


def keep(number, columns, cranes=range(12)):
    return import_rows(year(number, columns, cranes), columns=dict.fromkeys(columns, "group"))


@pytest.mark.parametrize("at_once", [False, True])
def test_a_changed_heading_stays_one_grouping(at_once):
    files = [
        year(2024, {"区县": DISTRICTS}),
        year(2025, {"所在区域": ["临港", *DISTRICTS[1:]]}),
        year(2026, {"所在区域": ["西湖区"]}, [99]),  # no evidence of its own
    ]
    if at_once:
        uploads = import_files([ContentFile(csv_bytes(rows), name=f"{n}.csv") for n, rows in enumerate(files)])
    else:
        uploads = [import_rows(rows) for rows in files]
    assert kept_groupings() == ["区县"]
    assert [groups_in_use()[report] for report in ("2025-1", "2026-99")] == [{"区县": "城东区"}, {"区县": "西湖区"}]
    listed = [Understanding.objects.get(upload=upload).preview["kept_columns"] for upload in uploads]
    assert listed == [["区县"], ["所在区域 → 区县"], ["所在区域 → 区县"]]


def test_the_preview_names_the_grouping(as_inspector):
    keep(2024, {"区县": DISTRICTS})
    upload = send(as_inspector, csv_bytes(year(2025, {"所在区域": DISTRICTS})))
    assert "compare by: 所在区域 → 区县" in words_of(page_of(as_inspector, upload))


@pytest.mark.parametrize(
    ("earlier", "later", "cranes", "is_one"),
    [
        ({"区县": DISTRICTS}, {"所在区域": DISTRICTS}, range(20, 32), True),
        ({"Maintainer": FIRMS}, {"Looked after by": FIRMS}, range(12), True),
        ({"Maintainer": FIRMS}, {"Looked after by": FIRMS}, range(20, 32), False),
        ({"Maintainer": FIRMS}, {"Put up by": FIRMS[::-1]}, range(12), False),
        ({"Maintainer": FIRMS}, {"Installer": FIRMS}, range(12), False),
        ({"区县": DISTRICTS}, {"所在区域": DISTRICTS[::-1]}, range(12), False),
        ({"区县": DISTRICTS[:2]}, {"所在区域": DISTRICTS[:2]}, range(12), False),
        ({"区县": DISTRICTS}, {"区县": DISTRICTS, "所在区域": DISTRICTS}, range(12), False),
        ({"区县": DISTRICTS, "城市": DISTRICTS}, {"所在区域": DISTRICTS}, range(12), False),
        ({"District": list("ABC")}, {"Region": list("ABC")}, range(20, 32), False),
    ],
)
def test_it_takes_evidence(earlier, later, cranes, is_one):
    keep(2024, earlier)
    keep(2025, later, cranes)
    assert kept_groupings() == list(earlier if is_one else earlier | later)


def test_gradings_that_are_nearly_all_a_stay_apart():
    keep(2024, {"Credit": list("BC" + "A" * 58)}, range(60))
    keep(2025, {"Upkeep": list("A" * 58 + "BC")}, range(60))
    assert kept_groupings() == ["Credit", "Upkeep"]


def test_no_other_column_is_taken_for_the_inspector():
    names = ["Ann", "Bob", "Cyril"]
    import_rows(year(2024, {"Inspector": names}))
    keep(2025, {"Driver": names})
    assert kept_groupings() == ["inspector", "Driver"]


@pytest.mark.parametrize("beside", [{}, {"区县": DISTRICTS}])
def test_a_heading_that_later_says_something_else_is_its_own_grouping(beside):
    keep(2024, {"区县": DISTRICTS})
    keep(2025, {"所在区域": DISTRICTS})
    keep(2026, beside | {"所在区域": ["华东", "华北", "华南"]})
    assert groups_in_use()["2026-0"] == {"所在区域": "华东"} | dict.fromkeys(beside, "临港区")
    assert Grouping.objects.get(name="所在区域").meaning == "region"


def test_a_split_grouping_is_mended_by_uploading_again():
    keep(2024, {"区县": DISTRICTS})
    upload = keep(2025, {"所在区域": DISTRICTS}, [0])
    assert kept_groupings() == ["区县", "所在区域"]
    withdraw(upload, None)
    keep(2026, {"所在区域": DISTRICTS})
    keep(2025, {"所在区域": DISTRICTS}, [0])
    assert (kept_groupings(), groups_in_use()["2025-0"]) == (["区县"], {"区县": "临港区"})
