import csv
import io

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils import translation

from inspections.catalogue.editing import save_item
from inspections.catalogue.models import ItemEdit
from inspections.catalogue.spreadsheet import LARGEST_FILE, BadRows, import_catalogue
from inspections.catalogue.store import current_catalogue
from inspections.language.catalogue import shipped_catalogue
from qizhongjixie.files.exports import write_xlsx
from qizhongjixie.messages import Refusal
from tests.support import csv_bytes

NEW = {"key": "", "name_zh": "润滑站", "name_en": "Greaser", "attribute": "主要零部件", "severity": "Minor"}


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_a_download_restores_the_catalogue_on_another_site(admin, as_admin, kind, language):
    save_item("hook", {"retired": True, "name_en": "=Hook assembly", "clauses": {"2016": ["5.10"]}}, admin)
    import_catalogue("new.csv", csv_bytes([NEW]), admin)
    edited = current_catalogue()
    response = as_admin.get(reverse("catalogue:download"), {"format": kind}, headers={"Accept-Language": language})
    data = b"".join(response.streaming_content)
    translation.deactivate()

    assert import_catalogue(f"catalogue.{kind}", data, admin) == []
    ItemEdit.objects.all().delete()
    assert set(import_catalogue(f"catalogue.{kind}", data, admin)) == {"hook", "site_greaser"}
    assert current_catalogue() == edited


def test_items_and_columns_that_a_file_lacks_stay(admin):
    assert import_catalogue("c.csv", b"Key;Severity\nhook;3\n", admin) == ["hook"]
    assert ItemEdit.objects.get().changes == {"severity": 3}


def test_a_row_without_a_key_is_added_once(admin):
    assert import_catalogue("c.csv", csv_bytes([NEW]), admin) == ["site_greaser"]
    assert import_catalogue("c.csv", csv_bytes([NEW]), admin) == []


def test_every_bad_row_is_named_and_nothing_is_stored(admin):
    def row(number, **cells):
        return NEW | {"name_zh": f"新件{number}", "name_en": f"Widget {number}"} | cells

    rows = [
        row(2),
        row(3, attribute="roof"),
        row(4, severity="9"),
        row(5, key="hok"),
        row(6, synonyms="吊钩"),
        row(7, major_hazard="maybe"),
        row(8, key="drum"),
        row(9, key="drum"),
        row(10, name_en=""),
        row(11, clauses_2008="nine"),
    ]
    with pytest.raises(BadRows) as refused:
        import_catalogue("c.csv", csv_bytes(rows), admin)
    assert [number for number, _ in refused.value.problems] == [3, 4, 5, 6, 7, 9, 10, 11]
    assert current_catalogue() == shipped_catalogue()


def test_a_clause_that_excel_holds_as_a_number_is_refused(admin):
    workbook = io.BytesIO()
    write_xlsx(workbook, ["key", "clauses_2016"], [["buffers", 5.10]])
    with pytest.raises(BadRows) as refused:
        import_catalogue("c.xlsx", workbook.getvalue(), admin)
    assert "drops a last zero" in refused.value.problems[0][1]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"report,date\nR1,2024-01-01\n", "lacks the catalogue's headings"),
        (b"key,severity,synonims\nhook,3,x\n", "synonims"),
        (b"key,severity\n" + b"hook,3\n" * 2001, "at most 2000 items"),
        (b"x" * (LARGEST_FILE + 1), "at most 2 MB"),
    ],
    ids=["other file", "misspelt heading", "too many rows", "too large"],
)
def test_a_file_that_is_no_catalogue_is_refused(admin, data, reason):
    with pytest.raises(Refusal, match=reason):
        import_catalogue("c.csv", data, admin)


def sent(client, rows, **choice):
    return client.post(reverse("catalogue:import"), {"file": ContentFile(csv_bytes(rows), name="c.csv")} | choice)


@pytest.mark.parametrize(("choice", "name"), [("edited", "Lifting hook"), ("all", "Hook")])
def test_an_older_download_undoes_no_change_unless_told_to(admin, as_admin, choice, name):
    file = as_admin.get(reverse("catalogue:download")).getvalue().decode("utf-8-sig")
    rows = [row | {"Severity": "1"} if row["Key"] == "hook" else row for row in csv.DictReader(io.StringIO(file))]
    save_item("hook", {"name_en": "Lifting hook"}, admin)

    problems = [text for _row, text in sent(as_admin, rows).context["problems"]]
    assert [text[:21] for text in problems] == ["English name is now “", "Last changed by admin"]
    assert ItemEdit.objects.get().changes == {"name_en": "Lifting hook"}
    sent(as_admin, rows, if_changed=choice)
    hook = current_catalogue().items["hook"]
    assert (hook.name_en, hook.severity, ItemEdit.objects.count()) == (name, 1, 1)


def test_a_file_without_marks_asks_only_before_it_replaces_an_edit_of_this_sites(as_admin):
    assert sent(as_admin, [{"key": "hook", "severity": 3}]).status_code == 302
    assert "Severity is now “3”" in sent(as_admin, [{"key": "hook", "severity": 1}]).text
    sent(as_admin, [{"key": "hook", "severity": 1}], if_changed="edited")
    assert ItemEdit.objects.get().changes == {"severity": 1}
