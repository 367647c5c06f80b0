import pytest
from django.core.files.storage import default_storage

from inspections.models import Inspection
from mining.preprocessing import forms
from mining.preprocessing.models import BooleanRow, Dataset
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from tests.support import import_rows, ledger_row, run_jobs

DEFAULTS = {"duplicates": "exact", "missing": "keep", "verdicts": "all"}


@pytest.fixture(autouse=True)
def _records(db):
    import_rows(
        [ledger_row(1, "track", owner="North", cab="/"), ledger_row(2, "cab", owner="South", date="2024-04-01")]
    )


def lines(response):
    return b"".join(response.streaming_content).decode("utf-8-sig").splitlines()


def test_the_untouched_form_gives_the_default_dataset(as_manager):
    as_manager.post("/datasets/new/", DEFAULTS)
    assert run_jobs().result_url == preprocess(Options()).get_absolute_url()


def test_parameters_come_back_in_the_form_and_steps_open_their_rows(as_manager):
    as_manager.post("/datasets/new/", DEFAULTS | {"owners": "North", "item-track": "A", "item-cab": "A"})
    address = run_jobs().result_url
    assert Dataset.objects.get().settings == Options(owners=["North"], merged_items=[["cab", "track"]])
    assert "Cab + Track" in as_manager.get(address).text
    assert as_manager.get(f"{address}change/").context["form"]["item-cab"].value() == "A"
    assert [row.report_no for row in as_manager.get(f"{address}steps/out_of_scope/").context["inspections"]] == ["R2"]


def test_the_verdicts_add_up_to_the_inspections(as_manager):
    import_rows([ledger_row(3, verdict=""), ledger_row(4)])
    assert 'No verdict</td><td class="number">1<' in as_manager.get(preprocess(Options()).get_absolute_url()).text


def test_an_attribute_that_is_left_out_is_not_shown_as_free_of_defects(as_manager):
    page = as_manager.get(preprocess(Options(attributes_left_out=["cab"])).get_absolute_url()).text
    assert (">Track</a></td>" in page, ">Cab</a></td>" in page) == (True, False)


def test_the_categorical_table_names_verdicts_in_the_readers_language(as_manager):
    address = f"{preprocess(Options()).get_absolute_url()}categorical/"
    assert "限期整改" in as_manager.get(address, headers={"accept-language": "zh-hans"}).text


def test_one_item_alone_is_no_merge(as_manager):
    assert "at least one more item" in as_manager.post("/datasets/new/", DEFAULTS | {"item-cab": "A"}).text


def test_both_tables_can_be_viewed_and_downloaded(as_manager):
    address = preprocess(Options()).get_absolute_url()
    assert "0 /" in as_manager.get(f"{address}boolean/").text
    assert "Not applicable" in as_manager.get(f"{address}categorical/").text
    assert lines(as_manager.get(f"{address}boolean/?format=csv"))[1] == "R1,C1,2024-03-15,0,0,0,0,1,0,0,0,0,0,cab,"
    categorical = lines(as_manager.get(f"{address}categorical/?format=csv"))[1].split(",")
    assert (categorical[5:8], categorical[-1]) == (["Not applicable", "No defect", "Defect"], "P1")


def test_deleting_a_dataset_frees_its_rows_and_file_and_keeps_the_records(as_admin, django_capture_on_commit_callbacks):
    dataset = preprocess(Options())
    with django_capture_on_commit_callbacks(execute=True):
        as_admin.post(f"{dataset.get_absolute_url()}delete/")
    assert (BooleanRow.objects.count(), Inspection.objects.count()) == (0, 2)
    assert not default_storage.exists(dataset.arrays.name)


def test_a_typed_owner_that_matches_nothing_is_not_passed_over(as_manager, monkeypatch):
    monkeypatch.setattr(forms, "MOST_CHOICES", 2)
    assert "Not found: Suoth." in as_manager.post("/datasets/new/", DEFAULTS | {"owners": "north\nSuoth"}).text
    as_manager.post("/datasets/new/", DEFAULTS | {"owners": "north\n\nnorth "})
    run_jobs()
    assert (Dataset.objects.get().settings.owners, Dataset.objects.get().inspections) == (["north"], 1)
