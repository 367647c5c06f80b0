"""The site that a release leaves behind for later ones to open."""

import numpy as np
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import setup_test_environment

from inspections.brakelogs.models import Hoist
from inspections.models import Equipment, Inspection
from inspections.uploads.storing.withdrawing import withdraw_inspection
from mining.brakes.simulation import as_csv, simulate_cycles
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.fleet.decisions import merge_cranes
from mining.fleet.merging.names import join_names
from mining.fleet.refresh.freshness import current_fleet
from mining.preprocessing.options import Options
from mining.preprocessing.tasks import start_preprocessing
from qizhongjixie.database.preparing import prepare_database
from tests.api.conftest import Program
from tests.conftest import client_of
from tests.every_change import site_with_every_change
from tests.mining.brakes.logs import imported
from tests.populated import addresses
from tests.support import csv_bytes, import_rows, ledger_row


def fill_the_site():
    """Returns the requests that reach all that it stores."""
    setup_test_environment()
    prepare_database()
    site = site_with_every_change()
    further = [*_add_other_layouts(site), *_add_a_timed_log(site)]
    _leave_decisions_standing(site)
    current_fleet()
    browser = client_of(site.admin)
    pages = [address for address in addresses(site).values() if browser.get(address, follow=True).status_code == 200]
    start_preprocessing(Options(reinspections=True), site.manager)
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM django_session")
        cursor.execute("VACUUM")
    connection.close()
    return [
        *pages,
        *further,
        # A stored tree, a stored brake model, and a stored dataset's arrays, each put to new use.
        (f"tree-runs/{site.tree.pk}/predictions/", {"findings": {}}),
        (f"hoists/{site.hoist.pk}/readings/", {"readings": [{"clearance": 1.5, "probe": n} for n in (0.1, 1.2)]}),
        ("association-runs/", {"dataset": site.dataset.pk, "level": "attribute"}),
        ("tree-runs/", {"dataset": site.dataset.pk, "level": "attribute", "algorithm": "c45"}),
    ]


def _leave_decisions_standing(site):
    """Those that `site_with_every_change` takes back."""
    withdraw_inspection(Inspection.objects.current().get(report_no="R100"), site.admin)
    name, into = site.grouping.values.values_list("text", flat=True).order_by("pk")[:2]
    join_names([(site.grouping.name, name, into)], site.manager)
    merge_cranes(Equipment.objects.get(code="C11"), Equipment.objects.get(code="C12"), site.manager)


def _add_other_layouts(site):
    """A checklist, answers that are remembered, and a row that two files have."""
    checklist = import_rows(layouts.checklist(simulate_fleet(2, seed=2)).to_csv(index=False).encode(), site.inspector)
    program = Program(site.inspector)
    for numbers in ([900], [900, 901]):
        file = ContentFile(csv_bytes([ledger_row(number, Keeper="模拟港务") for number in numbers]), name="kept.csv")
        form = {"file": file, "answers": '{"columns": {"Keeper": "owner"}}'}
        program.result(program.post("uploads/import/", form, format="multipart"))
    inspection = checklist.inspection_set.first()
    return [f"/inspections/{inspection.pk}/", "/api/v1/inspections/?page=last", f"/api/v1/uploads/{checklist.pk}/file/"]


def _add_a_timed_log(site):
    starts = np.datetime64("2024-03-15T08:00") + np.arange(3) * np.timedelta64(1, "h")
    hoist = Hoist.objects.create(name="Simulated hoist")
    log = imported(hoist, as_csv(simulate_cycles(starts, [], seed=1)), site.inspector, "cycles.csv")
    return [hoist.get_absolute_url(), log.get_absolute_url(), f"/api/v1/brake-logs/{log.pk}/diagnoses/"]
