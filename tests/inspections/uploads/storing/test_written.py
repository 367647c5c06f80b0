"""Records that are kept from an import must be the very ones that would be read back."""

from dataclasses import fields
from datetime import date

import numpy as np
import pandas as pd
import pytest
from django.core.files.base import ContentFile

from inspections.frames.loading import load_records
from inspections.uploads.importing import prepare_files, store_files
from inspections.uploads.storing import written as keeping
from inspections.uploads.storing.written import Written
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from qizhongjixie.jobs.progress import SILENT
from tests.support import csv_bytes, import_rows, ledger_row

pytestmark = pytest.mark.django_db

FINDINGS = [
    {"report_no": "F1", "equipment_code": "C1", "date": "2024-04-01", "finding": text, "整改状态": status}
    for text, status in (("钢丝绳断丝", "已整改"), ("制动器失效", "未整改"), ("吊钩裂纹", ""))
]
FILES = {
    "a duplicate": [[ledger_row(1, "cab"), ledger_row(2), ledger_row(1, "cab")]],
    "no defect": [[ledger_row(1)]],
    "gaps": [
        [ledger_row(1, "cab", date=""), ledger_row(2, equipment_code="", owner="Ａ厂"), ledger_row(3, owner="a厂")]
    ],
    "groups": [[ledger_row(1, "cab", inspector="Li"), ledger_row(2, inspector="")]],
    "measurements": [[ledger_row(1) | {"钢丝绳直径(mm)": "17.2", "钢丝绳公称直径(mm)": "20"}]],
    "statuses": [FINDINGS],
    "several files": [[ledger_row(1, "cab", owner="A")], FINDINGS, [ledger_row(2, "track", maker="B")]],
}


def imported(*contents):
    files = [ContentFile(content, name=f"{number}.csv") for number, content in enumerate(contents)]
    written = Written()
    uploads = store_files(prepare_files(files, None, None, SILENT), None, SILENT, written)
    return written, sorted({upload.pk for upload in uploads})


def assert_as_read_back(written, upload_ids):
    kept, read = written.records(upload_ids), load_records(upload_ids)
    for field in fields(read):
        ours, theirs = getattr(kept, field.name), getattr(read, field.name)
        if isinstance(theirs, pd.DataFrame):
            pd.testing.assert_frame_equal(ours, theirs, obj=field.name)
        elif isinstance(theirs, np.ndarray):
            np.testing.assert_array_equal(ours, theirs, strict=True)
        else:
            assert ours == theirs
    return read


@pytest.mark.parametrize("layout", [layouts.ledger, layouts.checklist, layouts.free_text, layouts.finding_list])
def test_each_layout_is_kept_as_it_is_stored(layout):
    import_rows([ledger_row(1, "cab")])
    table = layout(simulate_fleet(12, 1, until=date(2024, 1, 1)))
    assert len(assert_as_read_back(*imported(table.to_csv(index=False).encode())).defects)


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_cell_is_kept_as_it_is_stored(name):
    records = assert_as_read_back(*imported(*map(csv_bytes, FILES[name])))
    assert (records.measurements is not None) == (name == "measurements")
    assert bool(len(records.groups.columns)) == (name == "groups")
    assert records.defects["is_closed"].any() == (FINDINGS in FILES[name])


@pytest.mark.parametrize("row", [ledger_row(1, "cab"), ledger_row(1, "track")], ids=["repeats", "corrects"])
def test_a_file_that_touches_another_is_read_back(row):
    written, upload_ids = imported(csv_bytes([ledger_row(1, "cab")]), csv_bytes([row, ledger_row(2)]))
    assert written.records(upload_ids) is None


def test_records_are_read_back_after_someone_elses_change():
    written, upload_ids = imported(csv_bytes([ledger_row(1, "cab")]))
    import_rows([ledger_row(1, "track")])
    assert written.records(upload_ids) is None


def test_too_many_records_are_not_held(monkeypatch):
    monkeypatch.setattr(keeping, "MOST_RECORDS", 2)
    written, upload_ids = imported(csv_bytes([ledger_row(1), ledger_row(2)]), csv_bytes([ledger_row(3)]))
    assert written.records(upload_ids) is None
