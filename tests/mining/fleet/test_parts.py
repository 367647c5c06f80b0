"""A full refresh gives the same however the cranes are divided, and whatever happens while it runs."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date

import numpy as np
import pandas as pd
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from inspections.frames import parts
from inspections.frames.loading import load_records
from inspections.frames.parts import RecordParts
from inspections.groups.models import NameOffer
from inspections.models import RecordsState
from inspections.uploads.storing.versions import withdraw
from mining.fleet import decisions
from mining.fleet.defects.results import Results
from mining.fleet.inspect_next.forecasting import FleetForecast
from mining.fleet.merging import similar_codes
from mining.fleet.merging.code_offers import _codes
from mining.fleet.models import CraneState, FleetState, LookAlike, OpenDefect
from mining.fleet.rates.table import current_table, self_check_table
from mining.fleet.refresh import full
from mining.reliability import deriving
from mining.reliability.models import Precursor, Watch
from mining.wear.models import WearLine
from qizhongjixie.database.snapshot import snapshot
from tests.inspections.uploads.storing import built
from tests.mining.fleet.fleet import ROPE, STOP, crane, whole_forecast, written
from tests.mining.preprocessing.mixed import import_mixed
from tests.mining.reliability.logs import days_ago, log_with_a_precursor, stop
from tests.mining.wear.measuring import measure, monthly
from tests.support import import_rows

pytestmark = pytest.mark.django_db
DERIVED = (CraneState, OpenDefect, LookAlike, NameOffer, WearLine, *deriving.MODELS)


@pytest.fixture
def mixed():
    """Every kind of record, with groups, records without a crane, look-alike codes and names, and decisions."""
    import_mixed(1)
    owners = ("Harbour Works Ltd", "Harbour Works")
    import_rows(
        [written(f"C0{code}", f"202{at}-01-05", ROPE, owner=owners[at]) for code in range(1, 7) for at in (0, 1)]
    )
    import_rows([written(code, f"2024-0{at}-01", STOP) for at, code in enumerate(("", "C7", ""), 1)])
    import_rows(log_with_a_precursor())
    built.store(built.listed("C2", maker="Maker"), built.listed("C30", is_out_of_use=True), built.listed("Idle"))
    chance = np.random.default_rng(0)
    wear = (np.round(20 - np.arange(6) / 10 + chance.normal(0, 0.03, 6), 2) for _ in range(7))
    measure(*(value for at, series in enumerate(wear) for value in monthly(*series, crane=f"C{at * 5 + 1}")))
    decisions.merge_pairs([(crane("C4"), crane("C37"))], None)
    full.refresh_fleet()
    defect = OpenDefect.objects.filter(crane=crane("C01").pk).earliest("pk")
    decisions.close_defect(defect.inspection, defect.phrase, None, closed_on=date(2025, 1, 1), person="Li")


def refresh_again():
    FleetState.objects.update(version=0, modelled_version=0)
    full.refresh_fleet()


def stored():
    """Everything that a refresh stores. Of a row's own number only its order counts."""
    fleet = FleetState.now()
    found = {"fleet": (fleet.coverage, fleet.backtest, fleet.counts)}
    for model in DERIVED:
        fields = [field.attname for field in model._meta.concrete_fields if not field.auto_created]
        rows = model.objects.order_by(*(["crane", "pk"] if model is OpenDefect else ["pk"]))
        found[model] = list(rows.values_list(*fields))
    for name, table in (("table", current_table()), ("self-checks", self_check_table())):
        found[name] = {key: (array.dtype, array.tobytes()) for key, array in table.to_arrays().items()}
    return found


def from_nothing():
    with transaction.atomic():
        for model in DERIVED:
            model.objects.all().delete()
        refresh_again()
        found = stored()
        transaction.set_rollback(True)
    return found


def test_the_size_of_the_parts_changes_nothing(mixed, monkeypatch):
    whole, forecast = from_nothing(), whole_forecast()
    assert all(whole[model] for model in DERIVED)
    assert OpenDefect.objects.filter(crane=None).exists()
    monkeypatch.setattr(parts, "PART_RECORDS", 45)
    assert from_nothing() == whole
    assert whole_forecast() == forecast

    records = load_records()
    with RecordParts() as divided:
        assert len(divided) > 8
        for part in divided:
            same = records.only(records.inspections["id"].isin(part.inspections["id"]).to_numpy())
            for name in ("items", "listed_items", "states", "unchecked", "could_report", "leading_kind"):
                assert np.array_equal(getattr(part, name), getattr(same, name)), name
            assert part.defects.drop(columns="series").equals(same.defects.drop(columns="series"))
            pd.testing.assert_frame_equal(part.groups, same.groups)
            pd.testing.assert_series_equal(part.inspections["owner"], same.inspections["owner"])

    codes = _codes(Results(records))
    every_code = [
        similar_codes.Code(
            row.id,
            [getattr(row, name) for name in similar_codes.FIELDS],
            row.owner,
            row.location,
            row.is_registered,
            row.is_out_of_use,
            row.name,
        )
        for row in codes.itertuples()
    ]
    unsifted = {frozenset((pair.one.crane, pair.other.crane)) for pair in similar_codes.look_alikes(every_code)}
    assert set(map(frozenset, LookAlike.objects.values_list("alias", "into"))) == unsifted


def tables_written(queries):
    """Of the two that have many indexes. Django logs `executemany` as "3 times: UPDATE ..."."""
    writes = " ".join(each["sql"] for each in queries if re.match(r"INSERT|DELETE|\S+ times: ", each["sql"]))
    return {model for model in (CraneState, OpenDefect) if model._meta.db_table in writes}


def test_writing_only_what_differs_leaves_what_writing_everything_would(monkeypatch):
    monkeypatch.setattr(parts, "PART_RECORDS", 4)
    rows = [written(code, day, STOP) for code in ("A", "B", "C", "D", "") for day in ("2023-05-01", "2024-05-01")]
    import_rows(rows)
    leaving = [
        import_rows([written("E", "2024-05-01", ROPE), written("", "2024-07-01", STOP)]),
        import_rows([stop("A", days_ago(ago)) for ago in (5, 50, 100)]),
        measure(*monthly(20, 19.8, 19.6, 19.4, crane="B")),
    ]
    full.refresh_fleet()
    assert CraneState.objects.exclude(worn_on=None).exists()
    assert CraneState.objects.exclude(breakdown_risk=None).exists()
    with CaptureQueriesContext(connection) as queries:
        refresh_again()
    assert tables_written(queries) == set()

    for upload in leaving:
        withdraw(upload, None)
    import_rows([written("C", "2025-05-01", ROPE), written("F", "2025-05-01")])
    with CaptureQueriesContext(connection) as queries:
        refresh_again()
    assert tables_written(queries) == {CraneState, OpenDefect}
    assert stored() == from_nothing()


def test_graver_findings_in_a_large_fleet_are_counted_on_a_sample_and_every_crane_is_watched(monkeypatch):
    """A crane's rail clips come loose once, and at the next monthly visit its emergency stop has failed."""
    chance, rows = np.random.default_rng(0), []
    for code, worn in enumerate(chance.integers(0, 23, 80)):
        findings = {worn: "轨道压板松动", worn + 1: STOP} if code < 76 else {23: "轨道压板松动"}
        rows += [written(f"C{code}", str(days_ago(750 - 31 * at)), findings.get(at, "")) for at in range(24)]
    import_rows(rows)

    def rule_and_watched():
        refresh_again()
        return Precursor.objects.get(), set(Watch.objects.values_list("crane_id", "first"))

    whole, watched = rule_and_watched()
    monkeypatch.setattr(deriving, "MOST_VISITS", 1000)
    sampled, watched_too = rule_and_watched()
    assert (whole.observed, whole.one_crane_in, sampled.one_crane_in) == (76, 1, 2)
    assert 36 <= sampled.observed <= 40
    assert ["one crane in 2" in str(rule) for rule in (whole, sampled)] == [False, True]
    assert len(watched) > 4
    assert watched_too == watched


@contextmanager
def meanwhile(monkeypatch, action):
    """Another connection does it once, after the first of the records were read. Gives how often they were."""
    share_out, start, waiting, starts = RecordParts._share_out, RecordParts.__init__, [action], []

    def elsewhere():
        try:
            waiting.pop()()
        finally:
            connection.close()

    def interrupted(self, rows):
        share_out(self, rows)
        if waiting:
            with ThreadPoolExecutor(1) as other:
                other.submit(elsewhere).result()

    with monkeypatch.context() as patch:
        patch.setattr(RecordParts, "_share_out", interrupted)
        patch.setattr(RecordParts, "__init__", lambda self, **options: starts.append(start(self, **options)))
        patch.setattr(parts, "PART_RECORDS", 2)
        yield starts


@pytest.mark.django_db(transaction=True)
def test_an_import_during_a_refresh_neither_waits_nor_mixes_in_nor_starts_it_again(monkeypatch, grow):
    grow()
    import_rows([written(code, "2024-05-01", STOP) for code in "ABCDEF"])
    before = RecordsState.now().version
    with meanwhile(monkeypatch, lambda: import_rows([written(code, "2024-05-01", ROPE) for code in "AFG"])) as starts:
        full.refresh_fleet()
    assert (len(starts), FleetState.now().version, RecordsState.now().version) == (1, before, before + 1)
    assert list(OpenDefect.objects.values_list("item_key", flat=True)) == ["emergency_stop"] * 6
    assert len(current_table()) == 6


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_ends_with_its_block(django_user_model):
    def add(name):
        with ThreadPoolExecutor(1) as other:
            other.submit(lambda: (django_user_model.objects.create(username=name), connection.close())).result()

    with snapshot():
        assert django_user_model.objects.count() == 0
        add("one")
        assert django_user_model.objects.count() == 0
    assert django_user_model.objects.count() == 1
    with CaptureQueriesContext(connection) as queries, transaction.atomic():
        django_user_model.objects.count()
        if connection.vendor == "sqlite":
            assert queries[0]["sql"] == "BEGIN IMMEDIATE"
        else:
            add("two")
            assert django_user_model.objects.count() == 2


def test_intervals_and_closures_without_a_crane_that_come_during_a_refresh_show(monkeypatch, grow):
    import_rows([written(code, "2024-05-01", STOP, equipment_type="Hoist") for code in ("A", "B", "")])
    full.refresh_fleet()
    grow()
    alone, learn = OpenDefect.objects.get(crane=None), FleetForecast.learn
    waiting = [
        lambda: decisions.close_defect(alone.inspection, alone.phrase, None, closed_on=date(2025, 1, 1), person="Li"),
        lambda: decisions.set_crane_interval(crane("A"), 3, None),
        lambda: decisions.set_type_interval("Hoist", 6, None),
    ]
    monkeypatch.setattr(FleetForecast, "learn", lambda self: (waiting and waiting.pop(0)(), learn(self))[1])
    refresh_again()
    assert not OpenDefect.objects.filter(crane=None).exists()
    refresh_again()
    assert CraneState.objects.get(code="A").due_on == date(2024, 8, 31)
    refresh_again()
    assert CraneState.objects.get(code="B").due_on == date(2024, 11, 30)
