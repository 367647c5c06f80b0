import csv
import io

import lxml.html
import pytest
from django.db import transaction

from inspections.frames.loading import load_records
from inspections.groups.models import Grouping, kept_groupings
from inspections.models import Inspection, RecordsState
from qizhongjixie.accounts.models import AuditEvent
from tests.inspections.groups.support import groups_in_use
from tests.inspections.records.test_importing_downloads import fetch
from tests.inspections.uploads.logs import gauged, in_register, logged
from tests.inspections.uploads.pages import page_of, send, words_of
from tests.populated import body_of
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db

ROWS = [
    ledger_row(1, "cab", 区县="东区", 检验员="张三、李四", owner="North"),
    ledger_row(2, 区县="西区|A:1", 检验员="李四"),
    ledger_row(3, 区县="", 检验员="王五"),
]


def listed(client, group):
    return sorted(row.report_no for row in client.get("/inspections/", {"group": group}).context["page"])


def downloaded(client, **query):
    return list(csv.DictReader(io.StringIO(body_of(client.get("/inspections/download/", query)).decode("utf-8-sig"))))


def test_the_list_its_download_and_the_api_filter_by_a_group(as_manager):
    import_rows(ROWS)
    offered = lxml.html.fromstring(as_manager.get("/inspections/").text).xpath("//select[@name='group']//option/@value")
    assert [listed(as_manager, code) for code in offered] == [
        ["R1", "R2", "R3"],
        ["R1"],
        ["R2"],
        ["R1"],
        ["R1", "R2"],
        ["R3"],
    ]
    assert listed(as_manager, "inspector:李四|owner:north") == ["R1"]
    assert [(row["区县"], row["Inspector"]) for row in downloaded(as_manager, group="区县:东区")] == [
        ("东区", "张三; 李四")
    ]
    [found] = as_manager.get("/api/v1/inspections/", {"group": "区县:东区"}).json()["results"]
    assert found["groups"] == {"区县": "东区", "inspector": "张三; 李四"}


def test_a_grouping_that_is_not_kept_is_named_and_shows_nothing(as_manager):
    import_rows(ROWS)
    assert listed(as_manager, "街道:东区") == []
    assert "No column “街道” is kept" in as_manager.get("/inspections/", {"group": "街道:东区"}).text
    assert as_manager.get("/api/v1/inspections/", {"group": "街道:东区"}).status_code == 400


def test_the_register_speaks_for_a_record_that_states_none(as_manager):
    import_rows(ROWS)
    import_rows([in_register(f"C{number}") | {"区县": "东区"} for number in (2, 3)])
    assert listed(as_manager, "区县:东区") == ["R1", "R3"]


@pytest.mark.parametrize("grouping", ["inspector", "INSPECTOR", "ｉｎｓｐｅｃｔｏｒ"])
def test_only_an_inspections_own_page_names_its_inspector_to_everyone(as_inspector, grouping):
    import_rows(ROWS)
    assert listed(as_inspector, f"{grouping}:李四") == []
    assert as_inspector.get("/api/v1/inspections/", {"group": f"{grouping}:李四"}).status_code == 400
    for address in ("/inspections/", "/inspections/download/", "/api/v1/inspections/"):
        content = body_of(as_inspector.get(address)).decode()
        assert ("东区" in content, "李四" in content) == (True, False)
    page = lxml.html.fromstring(as_inspector.get(Inspection.objects.get(report_no="R1").get_absolute_url()).text)
    assert "张三; 李四" in words_of(page)
    assert not page.xpath("//a[.='李四']")


def test_an_inspection_leads_to_its_groups_and_items(as_manager):
    import_rows(ROWS)
    page = lxml.html.fromstring(as_manager.get(Inspection.objects.get(report_no="R1").get_absolute_url()).text)
    for name in ("东区", "张三", "李四", "North", "Cab"):
        [address] = page.xpath(f"//main//a[.='{name}']/@href")
        assert name in as_manager.get(address, follow=True).text


def test_a_stopped_grouping_is_shown_nowhere_until_it_is_used_again(as_admin):
    import_rows([ledger_row(1, 区县="东区", 手机="13800138000")], columns={"手机": "group"})
    phone, version = Grouping.objects.get(name="手机"), RecordsState.now().version
    assert "Stated by 1 of 1 records" in as_admin.get("/groupings/").text
    as_admin.post(f"/groupings/{phone.pk}/stop/")
    assert (kept_groupings(), groups_in_use()) == (["区县"], {"R1": {"区县": "东区"}})
    assert RecordsState.now().version > version
    assert AuditEvent.objects.filter(action="grouping.stop").count() == 1
    pk = Inspection.objects.get().pk
    for address in (
        "/groupings/",
        "/inspections/",
        f"/inspections/{pk}/",
        "/inspections/download/",
        f"/uploads/correct/{pk}/",
        f"/api/v1/inspections/{pk}/",
    ):
        assert b"13800138000" not in body_of(as_admin.get(address))
    draft = send(as_admin, [ledger_row(2) | {"Group: 手机": "13900139000"}])
    assert "has stopped these groupings: 手机" in words_of(page_of(as_admin, draft))
    as_admin.post(f"/groupings/{phone.pk}/use/")
    assert groups_in_use()["R1"]["手机"] == "13800138000"


ODD = {
    "Shift": "=Night",
    "Result": "Pass",
    "Year": "2024",
    "Inspector": "Ltd; Co",
    "备注": "-甲",
    "Street": "12 Mill Lane",
}
USUAL = {"区县": "东区", "检验员": "Smith, John; 李四", "型号": "007", "使用部门": "一部"}
KINDS = {
    "": ledger_row(1, "cab", owner="North"),
    "breakdown": logged(),
    "register": in_register("C1") | {"使用单位": "North"},
    "measurement": gauged(19.8),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("language", "form"), [("en", "csv"), ("zh-hans", "xlsx")])
def test_a_download_imports_again_unchanged(as_admin, kind, language, form):
    def groups():
        return load_records().groups.astype(str).to_dict("list")

    with transaction.atomic():
        import_rows([KINDS[kind] | USUAL | ODD], columns=dict.fromkeys([*ODD, "使用部门"], "group"))
        before = groups()
        content = fetch(as_admin, f"/inspections/download/?record_kind={kind}&format={form}", language)
        import_rows(content, name=f"download.{form}")
        assert groups() == before
        transaction.set_rollback(True)
    import_rows(content, name=f"download.{form}")
    assert groups() == before
    assert len(before) >= len(USUAL | ODD)
