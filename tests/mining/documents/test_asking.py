"""The page, the API and the command."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from tests.mining.documents.reading import docx_text, pdf_text
from tests.mining.fleet.fleet import STOP, written
from tests.support import import_rows, run_jobs

pytestmark = pytest.mark.django_db
PAGE, API = reverse("documents:reports"), reverse("api:documents-report")


@pytest.fixture
def records():
    rows = [written("A", "2024-05-01", STOP, owner="喆堃/重工"), written("B", "2024-05-02", owner="Port")]
    import_rows([row | {"Inspector": "Li"} for row in rows])


def test_the_page_offers_the_latest_year_and_its_downloads_work(as_manager, records):
    page = as_manager.get(PAGE)
    assert page.context["form"]["period"].value() == "2024"
    assert reverse("letters:list") in page.text
    assert {"Open defects", "Defect rates: Inspector"} < {str(name) for name, _address in page.context["tables"]}
    for _name, address in page.context["tables"]:
        assert as_manager.get(address + "format=csv")["Content-Type"].startswith("text/csv")
    assert as_manager.get(PAGE, {"period": "2024-Q2"}).context["form"]["period"].value() == "2024-Q2"


def test_the_page_gives_either_format_in_either_language(as_manager, records):
    asked = {"period": "2024", "group": "owner:喆堃/重工", "language": "zh-hans"}
    pdf, word = (as_manager.get(PAGE, asked | {"file": each}) for each in ("pdf", "docx"))
    assert (pdf.filename, pdf["Content-Type"]) == ("crane-report-2024-喆堃-重工-zh-hans.pdf", "application/pdf")
    for text in (pdf_text(pdf.getvalue()), docx_text(word.getvalue())):
        assert "喆堃/重工" in text
        assert "未闭环重大隐患：1" in text


@pytest.mark.parametrize(
    "asked", [{"period": "0000-13"}, {"group": "owner:Nobody"}, {"group": "inspector:Li"}, {"language": "fr"}]
)
def test_a_bad_request_is_told_its_cause(as_inspector, records, asked):
    page = as_inspector.get(PAGE, asked | {"file": "pdf"})
    assert list(page.context["form"].errors) == list(asked)
    assert not any("inspector" in address for _name, address in page.context["tables"])
    assert list(as_inspector.get(API, asked).json()["error"]["fields"]) == list(asked)


def test_the_api_answers_with_the_job_until_the_analysis_is_current(as_manager, records):
    assert as_manager.get(API).status_code == 202
    assert "not been mined" in pdf_text(as_manager.get(API, {"at_once": "true"}).getvalue())
    run_jobs()
    answer = as_manager.get(API, {"file": "docx", "period": "2024-05"}, headers={"Accept": "application/msword"})
    assert "2024-05: 1 of 2 inspections" in docx_text(answer.getvalue())
    assert "not been mined" not in docx_text(as_manager.get(API, {"file": "docx"}).getvalue())


def test_the_command_analyses_first_and_writes_the_file(records, tmp_path):
    path = tmp_path / "report.DOCX"
    call_command("report", path, "--from=2024-05-02", "--to=2024-06-01", "--group=owner=port", stdout=io.StringIO())
    text = docx_text(path.read_bytes())
    assert "2024-05-02 – 2024-06-01: 0 of 1 inspections" in text
    assert "Owner: Port" in text
    assert "not been mined" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["r.txt"], "must end in"),
        (["r.pdf", "--group=owner"], "as in --group"),
        (["r.pdf", "--group=owner=Nobody"], "No record is in the group"),
        (["r.pdf", "--period=2024-13"], "Give a year"),
        (["missing/r.pdf"], "No such file"),
    ],
)
def test_the_command_names_what_is_wrong(records, tmp_path, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("report", tmp_path / arguments[0], *arguments[1:])
    assert not list(tmp_path.iterdir())


def test_an_empty_site_has_no_report(as_manager, tmp_path):
    assert as_manager.get(PAGE, {"file": "pdf"})["Content-Type"].startswith("text/html")
    assert as_manager.get(API).json()["error"]["code"] == "refused"
    with pytest.raises(CommandError, match="no records"):
        call_command("report", tmp_path / "r.pdf")
