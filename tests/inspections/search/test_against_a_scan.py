"""Every list gives what a look at each of its rows gives, after each kind of change, with blocks of a few rows."""

import csv
import io
import random
import unicodedata
from datetime import date, timedelta

import pytest
from django.db import connection, transaction
from django.test import RequestFactory

from inspections.groups.display import name_groups
from inspections.groups.joins import Joins
from inspections.models import Equipment, Inspection, Upload
from inspections.records.filters import InspectionFilter
from inspections.search import models, records
from inspections.uploads.storing.versions import restore, withdraw
from inspections.uploads.storing.withdrawing import withdraw_inspection
from mining.fleet import decisions
from mining.fleet.inspect_next.order import all_in_turn, next_page
from mining.fleet.lists import search
from mining.fleet.lists.filters import CraneFilter, DefectFilter, NextFilter
from mining.fleet.lists.indexing import store_blocks
from mining.fleet.lists.queries import ordered
from mining.fleet.merging import names
from mining.fleet.models import CraneState
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.database import id_filters
from qizhongjixie.pages.paging import key_page
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db

OWNERS = ["东港码头", "西港 码头", "Ｎｏｒｔｈ Steel", "north STEEL works", "100% O'Neil_Co", 'A "B" \\ C', "Straße"]
TERMS = [
    "港",
    "码头",
    "港码",
    "north",
    "ＳＴＥＥＬ",
    "ｑｚ－１",
    "Z-2",
    "r",
    "R1",
    "%",
    "_",
    "'",
    '"',
    "\\",
    "ss",
    "无此",
]


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(models, "BLOCK_IDS", 32)
    monkeypatch.setattr(models, "MOST_CHANGED", 12)
    monkeypatch.setattr(id_filters, "FEW", 4)


def plain(text):
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "")


def has(term, *texts):
    return any(plain(term) in plain(text) for text in texts)


def some_rows(chance, numbers):
    def row(number):
        own = random.Random(number)  # so that a later row of this number is a version of it
        code = own.choice(["QZ-%d", "ＱＺ－%d０", "桥吊%d"]) % own.randrange(20)
        day = date(2022, 1, 1) + timedelta(own.randrange(12) * 100)
        cells = {"equipment_code": code, "date": str(day), "owner": chance.choice(OWNERS)}
        cells |= {
            "equipment_type": chance.choice(["Tower crane", "桥式起重机"]),
            "区县": chance.choice(["东区", "西区"]),
        }
        return ledger_row(number, *chance.sample(["cab", "track", "structure"], chance.randrange(3)), **cells)

    return [row(number) for number in numbers]


def changes(chance):
    """It yields after each."""
    import_rows(some_rows(chance, range(70)))
    yield
    store_blocks()
    second = import_rows(some_rows(chance, [*range(0, 70, 9), 70, 71]), name="second.csv")
    yield
    withdraw(second, None)
    withdraw_inspection(Inspection.objects.current().earliest("pk"), None)
    alias, into, retired = chance.sample(list(Equipment.objects.filter(inspections__is_current=True).distinct()), 3)
    decisions.merge_cranes(alias, into, None)
    decisions.retire_crane(retired, date(2025, 6, 1), None)
    yield
    restore(second, None)
    names.join_names([("owner", OWNERS[0], OWNERS[2])], None)
    import_rows(some_rows(chance, range(40, 100)), name="third.csv")
    yield
    store_blocks()
    for indexer in (records.INDEXER, search.INDEXER):  # as in a new process
        indexer._loaded = {}
    yield


def walked(page_of, start, link):
    pages = [page_of(start)]
    while token := getattr(pages[-1], link):
        pages.append(page_of(token))
    return [row.pk for page in (pages if link == "next" else pages[::-1]) for row in page]


def assert_pages(chance, rows, order, expected):
    def page_of(token):
        return key_page(RequestFactory().get("/", {"page": token}), rows, order, size=9)

    assert walked(page_of, *chance.choice([("", "next"), ("last", "previous")])) == expected
    assert list(ordered(rows, order).values_list("pk", flat=True)) == expected


def names_of(owner):
    return [owner, *Joins.of("owner").names_of(owner)]


def record_filters(chance):
    term, day, owner = (
        chance.choice(TERMS),
        date(2022, 1, 1) + timedelta(chance.randrange(12) * 100),
        chance.choice(OWNERS),
    )
    upload, crane = chance.choice(Upload.objects.all()), chance.choice(Equipment.objects.all())
    return {
        ("search", term): lambda row: has(term, row.report_no, row.equipment_code, *names_of(row.owner)),
        ("date_from", day): lambda row: row.date >= day,
        ("date_to", day): lambda row: row.date <= day,
        ("verdict", "P1"): lambda row: row.verdict == "P1",
        ("defect", "cab"): lambda row: any(each.phrase.attribute == "cab" for each in row.defects),
        ("owner", owner.upper()): lambda row: plain(owner) in map(plain, names_of(row.owner)),
        ("equipment_type", "ＯＷＥＲ"): lambda row: row.equipment_type == "Tower crane",
        ("group", "区县:东区"): lambda row: row.groups["区县"] == "东区",
        ("upload", upload.pk): lambda row: row.upload_id == upload.pk or row.repeats.filter(upload=upload).exists(),
        ("crane", crane.pk): lambda row: crane.pk in (row.equipment_id, row.equipment.merged_into_id),
    }


def crane_filters(chance):
    term, aliases = chance.choice(TERMS), list(Equipment.objects.exclude(merged_into=None))

    def is_found(crane):
        codes = [each.code for each in aliases if each.merged_into_id == crane.pk]
        return has(term, crane.code, crane.name, *codes, *names_of(crane.owner))

    return {("search", term): is_found, ("group", "区县:东区"): lambda crane: crane.groups["区县"] == "东区"}


def some_of(chance, filters):
    """The search more often than the others."""
    chosen = chance.sample([*filters, *[next(iter(filters))] * (len(filters) // 2)], chance.randint(1, 2))
    return dict(chosen), lambda row: all(filters[each](row) for each in chosen)


@pytest.mark.parametrize("seed", range(2))
def test_lists_of_records(seed):
    chance = random.Random(seed)
    for _ in changes(chance):
        current = list(Inspection.objects.current().with_defects().select_related("equipment"))
        name_groups(current)
        for _ in range(15):
            asked, passes = some_of(chance, record_filters(chance))
            filters, order = InspectionFilter(asked, Inspection.objects.all()), chance.choice(["pk", "date", "-date"])
            assert filters.is_valid(), filters.errors
            found = sorted(filter(passes, current), key=lambda row: (getattr(row, order.lstrip("-")), row.pk))
            assert_pages(chance, filters.qs, order, [row.pk for row in found][:: -1 if order == "-date" else 1])
            assert filters.total == len(found), asked


@pytest.mark.parametrize("seed", range(2))
def test_lists_of_cranes_and_defects(seed):
    chance = random.Random(seed)
    for _ in changes(chance):
        fleet = current_fleet()
        for kind in [CraneFilter, DefectFilter, NextFilter] * 5:
            asked, passes = some_of(chance, crane_filters(chance))
            shown = {"show": chance.choice(list(kind.listings)[:3]), "order": chance.choice(["", "-due_on", "risk"])}
            whole, filters = kind(shown), kind(shown | asked)
            assert filters.is_valid(), filters.errors
            if kind is NextFilter:
                found = [crane.pk for crane in all_in_turn(whole.rows) if passes(crane)]
                assert walked(lambda token, rows=filters.rows: next_page(token, rows, 9), "", "next") == found
            else:
                found = [row.pk for row in ordered(whole.rows, whole.order) if passes(getattr(row, "crane", row))]
                assert_pages(chance, filters.rows, filters.order, found)
            assert filters.total(fleet) == len(found), asked


def test_the_page_its_download_and_the_api_find_a_record_as_soon_as_it_is_imported(as_manager):
    import_rows(some_rows(random.Random(0), range(20)))
    store_blocks()
    assert as_manager.get("/inspections/", {"search": "ｎｅｗ"}).context["page"].total == 0
    import_rows([ledger_row(number, owner="The New Yard") for number in range(100, 106)], name="new.csv")
    reports = [f"R{number}" for number in range(100, 106)]
    page = as_manager.get("/inspections/", {"search": "ｎｅｗ", "order": "date"}).context["page"]
    assert ([row.report_no for row in page], page.total) == (reports, 6)
    listed = as_manager.get("/api/v1/inspections/", {"search": "ｎｅｗ"}).json()["results"]
    assert [row["report_no"] for row in listed] == reports
    download = b"".join(as_manager.get("/inspections/download/", {"search": "ｎｅｗ"}).streaming_content)
    assert [row[0] for row in csv.reader(io.StringIO(download.decode("utf-8-sig")))][1:] == reports


def found(text):
    return InspectionFilter({"search": text}, Inspection.objects.all()).qs.count()


def test_a_change_that_was_rolled_back_leaves_no_trace():
    upload = import_rows([ledger_row(1)])
    with transaction.atomic():
        withdraw(upload, None)
        assert found("R1") == 0
        transaction.set_rollback(True)
    assert found("R1") == 1


def test_a_block_that_changes_while_it_is_stored_is_not_taken_for_current(monkeypatch):
    import_rows([ledger_row(1)])
    read = records.INDEXER._read

    def overtaken(rows):
        columns = read(rows)
        monkeypatch.setattr(records.INDEXER, "_read", read)
        import_rows([ledger_row(2)], name="meanwhile.csv")
        return columns

    monkeypatch.setattr(records.INDEXER, "_read", overtaken)
    store_blocks()
    assert found("R") == 2


def test_stored_blocks_spare_a_new_process_the_rows_and_a_lost_file_does_no_harm(monkeypatch):
    import_rows([ledger_row(1)])
    store_blocks()
    with monkeypatch.context() as patched:
        patched.setattr(records.INDEXER, "_read", None)
        assert found("R1") == 1
    file = models.Block.objects.get(table="records").file
    file.storage.delete(file.name)
    records.INDEXER._loaded = {}
    assert found("R1") == 1


@pytest.mark.parametrize("text", ["QZ-19", "Z"])
def test_a_search_holds_beside_conditions_that_pass_every_row_or_none(text):
    import_rows(some_rows(random.Random(0), range(40)))
    current_fleet()
    cranes = CraneState.objects.all()
    expected = sum(has(text, crane.code) for crane in cranes)
    for rows, total in ((cranes.exclude(pk__in=[]), expected), (cranes.none(), 0), (cranes.filter(pk__in=[]), 0)):
        assert id_filters.size_of(search.of_cranes(rows, "pk", search.with_text("search", text))) == total


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it reads SQLite's plan")
def test_a_few_cranes_are_looked_up_rather_than_passed_over():
    import_rows([ledger_row(1), ledger_row(2)])
    current_fleet()
    plan = ordered(CraneFilter({"search": "C1"}).rows, "code").explain()
    assert "(id=?)" in plan
