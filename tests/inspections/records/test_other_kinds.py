"""The lists, pages and downloads of breakdowns, measurements and the register."""

import lxml.html
import pytest
from django.db import transaction

from inspections.frames.loading import load_records
from inspections.models import Inspection
from inspections.records import filters
from inspections.records.describing import DETAILS
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from tests.inspections.records.test_importing_downloads import fetch, kinds, languages
from tests.inspections.uploads.logs import LOG, REGISTER, ROPES, earthed, gauged, logged
from tests.inspections.uploads.pages import words_of
from tests.inspections.uploads.storing.built import current
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db

FILES = {
    "breakdown": [
        *LOG,
        logged("007", "", 0, Description="Noise, then smoke", **{"Work order": "W-17", "Failed part": ""}),
    ],
    "register": REGISTER,
    "measurement": [
        *ROPES,
        gauged(18, "C3") | {"结果": "不合格"},
        gauged(20, "C2") | {"是否更换": "是"},
        gauged(3.25) | {"测量项目": "小车轨距偏差量", "公称值": "", "限值": ""},
    ],
}
VALUES = [
    f"measurements__{name}" for name in ("quantity", "position", "value", "unit", "nominal", "limit", "is_replacement")
]


@pytest.fixture
def every_kind():
    return [import_rows(rows) for rows in ([ledger_row(1, "cab")], LOG, ROPES, REGISTER)]


def main_of(client, address):
    return words_of(lxml.html.fromstring(client.get(address).text).find(".//main"))


@pytest.mark.parametrize("is_rare", [False, True])
def test_each_kind_is_listed_and_counted_by_itself(as_manager, every_kind, monkeypatch, is_rare):
    if is_rare:
        monkeypatch.setattr(filters, "RARE", 1)
    for kind, total in {"": 1, "statutory": 1, "breakdown": 3, "measurement": 2, "register": 3}.items():
        page = as_manager.get(f"/inspections/?record_kind={kind}").context["page"]
        assert [row.record_kind for row in page] == [kind or "statutory"] * total
        assert f"{total} in all" in as_manager.get(f"/inspections/?record_kind={kind}").text
    assert "Inspections 1Breakdowns 3Measurements 2Crane register 3" in main_of(as_manager, "/inspections/")
    assert len(as_manager.get(f"/inspections/?upload={every_kind[1].pk}").context["page"]) == 3


def test_each_list_has_its_own_columns(as_manager, every_kind):
    shown = {"breakdown": "Brake", "measurement": "18.4 mm", "register": "Out of use 报废"}
    for kind, words in shown.items():
        said = main_of(as_manager, f"/inspections/?record_kind={kind}")
        assert (words in said, "Verdict" in said) == (True, False)


def test_a_site_with_only_breakdowns_opens_on_them(as_manager):
    import_rows(LOG)
    assert "Every breakdown in use" in main_of(as_manager, "/inspections/")


def test_an_inspection_that_passes_with_a_value_over_its_limit_says_so(as_manager):
    import_rows([earthed(12)])
    assert "A measurement is over its limit" in main_of(as_manager, "/inspections/")
    assert "12 Ω" in main_of(as_manager, Inspection.objects.get().get_absolute_url())


def test_no_page_of_another_kind_shows_results(as_manager, every_kind):
    said = {
        row.pk: main_of(as_manager, row.get_absolute_url())
        for row in Inspection.objects.exclude(record_kind="statutory")
    }
    assert not [words for words in said.values() if "No defect" in words or "Not tested" in words]
    first, _, unknown, *_ = said.values()
    for words in ("2024-03-15 08:00", "2.5", "Brake", "Slips", "Relined", "1,200.5"):
        assert words in first
    assert "Not recorded" in unknown


def test_datasets_hold_only_inspections(every_kind):
    dataset = preprocess(Options(uploads=[every_kind[0].pk]))
    assert preprocess(Options()).tables().inspection_ids.tolist() == dataset.tables().inspection_ids.tolist() != []


@languages
@kinds
@pytest.mark.parametrize("record_kind", FILES)
def test_a_download_imports_again_with_every_detail(as_manager, language, kind, record_kind):
    fields = ("record_kind", "report_no", "equipment_code", "date", "verdict", *DETAILS, "is_out_of_use", *VALUES)
    with transaction.atomic():
        import_rows(FILES[record_kind])
        content = fetch(as_manager, f"/inspections/download/?format={kind}&record_kind={record_kind}", language)
        before = current(*fields)
        assert import_rows(content, name=f"download.{kind}").new == 0
        transaction.set_rollback(True)
    import_rows(content, name=f"download.{kind}")
    assert sorted(current(*fields), key=str) == sorted(before, key=str)


@languages
def test_the_download_of_inspections_keeps_their_measurements(as_manager, language):
    import_rows([earthed(12) | {"主起升钢丝绳直径(mm)": 18.4, "主起升钢丝绳公称直径(mm)": 20}, ledger_row(2)])
    before = sorted(current("report_no", *VALUES), key=str)
    import_rows(fetch(as_manager, "/inspections/download/?format=csv", language))
    assert sorted(current("report_no", *VALUES), key=str) == before
    assert len(load_records().defects) == 2
