"""What the site hands out can be uploaded again as it is."""

import io

import openpyxl
import pytest
from django.db import transaction
from django.utils import translation

from inspections.language.attributes import ATTRIBUTES
from inspections.models import Inspection
from inspections.reader.blank_sheets import CHINESE, ENGLISH
from mining.analysis.of_files import Analysis
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from tests.mining.fleet.fleet import ROPE, STOP, visit, written
from tests.populated import body_of
from tests.support import import_rows

pytestmark = pytest.mark.django_db

LONG_CODE = "41103301002019040007"
DETAILS = {"owner": "模拟港务", "maker": "Acme", "equipment_type": "桥式起重机", "capacity": "10 t", "kind": "定期检验"}
LEDGER = [
    visit(LONG_CODE, "2024-03-04", "cab", "track", **DETAILS, deadline="2024-04-03"),
    visit("007", "2024-03-05", hydraulic="N/A", cab="N/A"),
    visit("C", "2024-03-06", "operation_test", track="not tested", verdict="fail"),
    *(visit(f"D{number}", "2024-03-07", attribute, verdict="P2") for number, attribute in enumerate(ATTRIBUTES)),
]
LIST = [
    written("E", "2024-05-06", f"{STOP}；{ROPE}"),
    written("F", "2024-05-07", "Hook latch missing; rail clips loose"),
    written("G", "2024-05-08"),
]
EVERYTHING = ("inspections", "equipment", "first_date", "last_date", "verdicts", "defective", "tested")
languages = pytest.mark.parametrize("language", ["en", "zh-hans"])
kinds = pytest.mark.parametrize("kind", ["csv", "xlsx"])


def figures(dataset, names):
    return {name: getattr(dataset, name) for name in names}


def assert_imports_again(download, name, names):
    """`download` makes a file from a dataset. It is then imported into an empty site."""
    with transaction.atomic():
        import_rows(LEDGER)
        import_rows(LIST)
        dataset = preprocess(Options())
        content, before = download(dataset), figures(dataset, names)
        transaction.set_rollback(True)
    import_rows(content, name=name)
    assert figures(preprocess(Options()), names) == before


def fetch(client, address, language):
    response = client.get(address, headers={"Accept-Language": language})
    with translation.override(language):
        return body_of(response)


@languages
@kinds
def test_the_list_of_inspections_imports_again(as_manager, language, kind):
    address = f"/inspections/download/?format={kind}"
    assert_imports_again(lambda _dataset: fetch(as_manager, address, language), f"inspections.{kind}", EVERYTHING)


@languages
@kinds
def test_the_boolean_table_imports_again(as_manager, language, kind):
    def download(dataset):
        return fetch(as_manager, f"/datasets/{dataset.pk}/boolean/?format={kind}", language)

    assert_imports_again(download, f"boolean.{kind}", [name for name in EVERYTHING if name != "verdicts"])


@languages
@kinds
def test_the_categorical_table_imports_again(as_manager, language, kind):
    def download(dataset):
        return fetch(as_manager, f"/datasets/{dataset.pk}/categorical/?format={kind}", language)

    assert_imports_again(download, f"categorical.{kind}", EVERYTHING)


def test_the_boolean_table_of_the_command_imports_again(tmp_path):
    def download(dataset):
        Analysis([], dataset, None, None).write_boolean_table(tmp_path / "table.csv")
        return (tmp_path / "table.csv").read_bytes()

    assert_imports_again(download, "table.csv", ["inspections", "defective"])


@pytest.mark.parametrize(("language", "words"), [("en", ENGLISH), ("zh-hans", CHINESE)])
def test_the_filled_template_imports_as_it_is(as_inspector, language, words):
    book = openpyxl.load_workbook(io.BytesIO(fetch(as_inspector, "/uploads/template/", language)))
    passed, failed, not_applicable, not_tested = words.results
    for number, verdict in enumerate(words.verdicts):
        results = [passed] * 4 + [failed if number else passed, passed, passed, not_applicable, passed, not_tested]
        identity = [f"R{number}", LONG_CODE[:-1] + str(number), "North", f"{number}#", "", "10", "", "2024-03-04"]
        for column, value in enumerate([*identity, *results, "轨道压板松动" if number else "", verdict], start=1):
            book.active.cell(number + 2, column, value or None)
    book.save(content := io.BytesIO())
    import_rows(content.getvalue(), name="template.xlsx")
    dataset = preprocess(Options())
    assert (dataset.equipment, dict(dataset.verdicts)) == (4, {"pass": 1, "P1": 1, "P2": 1, "fail": 1})
    assert dataset.defective == dict.fromkeys(ATTRIBUTES, 0) | {"track": 3}
    assert dataset.tested == dict.fromkeys(ATTRIBUTES, 4) | {"hydraulic": 0, "operation_test": 0}


@languages
@pytest.mark.parametrize("record_kind", ["statutory", "self-check", "breakdown"])
def test_the_kind_that_was_chosen_for_an_unknown_word_imports_again(as_manager, language, record_kind):
    with transaction.atomic():
        import_rows([visit("A", "2024-03-04", "cab", kind="专项检查")], kinds={"专项检查": record_kind})
        content = fetch(as_manager, "/inspections/download/?format=csv", language)
        transaction.set_rollback(True)
    import_rows(content, name="inspections.csv")
    assert Inspection.objects.get().record_kind == record_kind
