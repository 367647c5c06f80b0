"""Every later version must pass this with the archive as it is. make_archive.py wrote it."""

from pathlib import Path

from tests.faults.people import Person
from tests.faults.traps import eventually
from tests.support import csv_bytes, ledger_row


def test_an_archive_of_version_1_restores_to_a_working_site(embedded_site):
    site = embedded_site
    site.succeed("restore", Path(__file__).with_name("version_1.zip"))

    assert site.query("SELECT COUNT(*), SUM(is_current) FROM xcjy_data") == [(140, 120)]
    assert site.query("SELECT SUM(track), SUM(operation_test), SUM(cab) FROM ycl_data") == [(40, 30, 0)]
    assert site.query("SELECT support, confidence, lift FROM gz_data ORDER BY 2") == [(0.25, 0.75, 3), (0.25, 1, 3)]
    assert site.query("SELECT outcome, cases FROM gzjcs_data ORDER BY 2") == [("P1", 40), ("pass", 80)]

    site.serve()
    keeper = Person(site.url, "keeper")
    assert "模拟港务" in keeper.get("/inspections/")
    assert keeper.get("/uploads/2/file/") == csv_bytes([ledger_row(n, "cab") for n in range(200, 220)]).decode()
    assert "Simulated hoist" in keeper.get("/brakes/")
    for page in ("/", "/datasets/1/boolean/", "/rules/1/", "/rules/1/charts/", "/trees/1/"):
        keeper.get(page)
    # The job that was waiting.
    eventually(lambda: site.query("SELECT 1 FROM jobs_job WHERE id = 1 AND finished_at"))
    assert site.query("SELECT inspections FROM preprocessing_dataset") == [(120,), (120,)]
