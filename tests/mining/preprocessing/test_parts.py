"""A dataset does not depend on the size of the parts that it is made in, and appears whole or not at all."""

from datetime import timedelta

import pytest
from django.db import connection
from django.http import Http404
from django.utils import timezone

from inspections.frames.loading import load_records
from inspections.language.attributes import ATTRIBUTES
from mining.associations.service import mine
from mining.preprocessing import loose_rows, models, service
from mining.preprocessing.models import ROW_MODELS, BooleanRow, CategoricalRow, Dataset, LooseRows
from mining.preprocessing.options import Options
from mining.preprocessing.presenting import boolean_rows
from mining.preprocessing.removal import delete_dataset
from mining.preprocessing.service import preprocess
from mining.preprocessing.steps import Step
from mining.preprocessing.tasks import keep_tables_tidy
from mining.trees.service import train
from qizhongjixie.files.arrays import load_arrays
from qizhongjixie.jobs.models import Job
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.jobs.running import Stopped
from tests.mining.preprocessing.mixed import import_mixed, options_for
from tests.support import import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db
ROWS, STRETCH = 10, 3


@pytest.fixture
def large(monkeypatch):
    """Records for a dataset of several stretches."""
    monkeypatch.setattr(models, "STRETCH_ROWS", STRETCH)
    import_rows([ledger_row(number, "cab") for number in range(ROWS)])


def stored_rows():
    return [model.objects.count() for model in ROW_MODELS]


def all_about(dataset):
    rows = [
        list(model.objects.filter(dataset=dataset).order_by("pk").values_list("inspection", *ATTRIBUTES, last))
        for model, last in ((BooleanRow, "states"), (CategoricalRow, "verdict"))
    ]
    fields = Dataset.objects.values().get(pk=dataset.pk)
    return {
        "fields": {name: fields[name] for name in fields.keys() - {"id", "arrays", "created_at", "used_at"}},
        "items": list(dataset.items.order_by("pk").values_list("key", "inspections")),
        "arrays": {name: (each.dtype, each.tobytes()) for name, each in load_arrays(dataset.arrays.name).items()},
        "rows": rows,
    }


def made_and_deleted(options, **how):
    about = all_about(dataset := preprocess(options, **how))
    delete_dataset(dataset, None)
    return about


def test_every_option_gives_the_same_dataset_in_tiny_parts_as_in_one(monkeypatch):
    choices = options_for(import_mixed(seed=1))
    whole = [made_and_deleted(options, records=load_records(options.uploads)) for options in choices]
    assert {step for each in whole for step, count in each["fields"]["steps"].items() if count} == set(Step)

    monkeypatch.setattr("inspections.frames.parts.PART_RECORDS", 17)
    monkeypatch.setattr(models, "STRETCH_ROWS", 7)
    assert [made_and_deleted(options) for options in choices] == whole


@pytest.mark.parametrize("level", ["attribute", "item"])
def test_rules_and_trees_do_not_depend_on_the_stretches(monkeypatch, level):
    import_mixed(seed=2)
    dataset = preprocess(Options())

    def results():
        run, tree = mine(dataset, level=level, min_support=0.02, min_confidence=0.1), train(dataset, level=level)
        blocks = tree.blocks.order_by("pk").values_list("leaf", "verdict", "difference", "ids")
        evidence = {name: each.tolist() for name, each in load_arrays(run.evidence.name).items()}
        found = list(run.rules.values_list("key", "count", "tested")), evidence, list(blocks), tree.inputs
        run.delete()
        tree.delete()
        return found

    at_once = results()
    monkeypatch.setattr(models, "STRETCH_ROWS", 7)
    monkeypatch.setattr("mining.associations.search.CELLS_AT_ONCE", 1)
    assert all(at_once)
    assert results() == at_once


def test_records_in_memory_are_not_read_again(monkeypatch):
    import_rows([ledger_row(1)])
    monkeypatch.delattr(service, "RecordParts")
    assert preprocess(Options(), records=load_records()).inspections == 1


def test_only_small_datasets_stay_in_memory(large, monkeypatch):
    dataset = preprocess(Options())
    assert dataset.tables() is dataset.tables()
    monkeypatch.setattr(models, "CACHED_ROWS", ROWS - 1)
    assert dataset.tables() is not dataset.tables()


def test_a_large_dataset_goes_at_once_and_a_worker_removes_only_its_rows(large):
    going, staying = preprocess(Options()), preprocess(Options(rare_below=1))
    download = boolean_rows(going, ["id"])
    delete_dataset(Dataset.objects.get(pk=going.pk), None)
    assert (list(Dataset.objects.all()), stored_rows()) == ([staying], [2 * ROWS] * 2)

    keep_tables_tidy()
    keep_tables_tidy()
    assert Job.objects.get().is_unhurried
    run_jobs()
    assert (stored_rows(), LooseRows.objects.count()) == ([ROWS] * 2, 0)
    assert len(list(boolean_rows(staying, ["id"]))) == ROWS
    with pytest.raises(Http404):
        list(download)


def test_a_cancelled_removal_is_not_asked_for_again_at_once(large):
    delete_dataset(preprocess(Options()), None)
    keep_tables_tidy()
    Job.objects.get().cancel()
    keep_tables_tidy()
    assert not Job.objects.unfinished().exists()
    Job.objects.update(finished_at=timezone.now() - timedelta(days=1))
    keep_tables_tidy()
    assert Job.objects.get().status == "queued"


def test_a_dataset_never_takes_the_number_of_loose_rows(large):
    """As after restoring a backup that was made while a dataset was being stored."""
    first = preprocess(Options())
    for model in ROW_MODELS:
        model.objects.update(dataset=first.pk + 1)
    LooseRows.objects.create(pk=first.pk + 1, written_at=timezone.now())
    assert len(list(boolean_rows(preprocess(Options(rare_below=1)), ["id"]))) == ROWS


@pytest.mark.django_db(transaction=True)
class TestBetweenTransactions:
    @pytest.fixture
    def meanwhile(self, large, monkeypatch):
        """Does something once, after a transaction that has stored a stretch."""

        def arrange(action):
            waiting = [action]
            monkeypatch.setattr(loose_rows, "_let_others_write", lambda: waiting and waiting.pop()())

        return arrange

    def test_an_import_need_not_wait_and_outdates_the_dataset_without_changing_it(self, meanwhile):
        seen = []

        def import_more():
            seen.extend([connection.in_atomic_block, Dataset.objects.count(), stored_rows()])
            import_rows([ledger_row(ROWS)])

        meanwhile(import_more)
        dataset = preprocess(Options())
        assert seen == [False, 0, [STRETCH] * 2]
        assert (dataset.inspections, dataset.is_out_of_date, stored_rows()) == (ROWS, True, [ROWS] * 2)
        assert not LooseRows.objects.exists()

    def test_cancelling_at_the_last_moment_leaves_no_dataset_and_the_next_removes_the_rows(self, large):
        def cancel():
            raise Stopped

        with pytest.raises(Stopped):
            preprocess(Options(), progress=Progress(before_commit=cancel))
        assert (Dataset.objects.count(), LooseRows.objects.abandoned().count()) == (0, 1)
        preprocess(Options())
        assert (stored_rows(), LooseRows.objects.count()) == ([ROWS] * 2, 0)

    def test_rows_that_are_being_stored_are_left_alone(self, meanwhile):
        seen = []
        meanwhile(lambda: (loose_rows.remove_abandoned_rows(), seen.extend(stored_rows())))
        preprocess(Options())
        assert seen == [STRETCH] * 2

    def test_the_rows_of_a_silent_writer_are_removed_and_if_it_wakes_it_begins_again(self, meanwhile):
        seen = []

        def sleep_long():
            LooseRows.objects.update(written_at=timezone.now() - models.ABANDONED_AFTER)
            loose_rows.remove_abandoned_rows()
            seen.extend(stored_rows())

        meanwhile(sleep_long)
        dataset = preprocess(Options())
        assert (seen, stored_rows(), len(list(boolean_rows(dataset, ["id"])))) == ([0, 0], [ROWS] * 2, ROWS)

    def test_of_two_who_store_the_same_dataset_one_wins(self, meanwhile):
        rivals = []
        meanwhile(lambda: rivals.append(preprocess(Options())))
        assert [preprocess(Options())] == rivals
        loose_rows.remove_abandoned_rows()
        assert stored_rows() == [ROWS] * 2
