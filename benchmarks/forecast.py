"""Print the figures of docs/methods/forecast.md and fleet.md.

python -m benchmarks.forecast accuracy [FILE]    # a file of inspections, or else a simulated fleet
python -m benchmarks.forecast speed [INSPECTIONS...]
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import django
import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction
from sklearn.metrics import roc_auc_score

from benchmarks.timing import environment, markdown_table, milliseconds
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.forecast.history import cases_of, visits_of
from mining.forecast.predictors import PREDICTORS
from mining.forecast.risk import forecast_risks

INSPECTIONS_PER_CRANE = 5.4
CUTS = (0.5, 0.65, 0.8)
PAGES = (
    *("/overview/", "/overview/defects/", "/overview/defects/?show=overdue&page=last", "/cranes/"),
    *("/cranes/?order=-open_defects&page=last", "/cranes/?show=due_soon", "/cranes/1/", "/inspect-next/"),
    *("/inspect-next/?page=last", "/inspect-next/?show=due_soon", "/inspect-next/checklist/", "/report/?month=all"),
)


@contextmanager
def imported(name: str, content: bytes) -> Iterator[None]:
    from inspections.importing.files import import_files

    with transaction.atomic():
        import_files([ContentFile(content, name=name)])
        yield
        transaction.set_rollback(True)


def simulated_file(inspections: int) -> tuple[str, bytes]:
    from django.utils import timezone

    fleet = simulate_fleet(round(inspections / INSPECTIONS_PER_CRANE), seed=7, until=timezone.localdate())
    return "simulated.csv", layouts.free_text(fleet).to_csv(index=False).encode()


def accuracy(file: Path | None) -> None:
    """The site's own back-test; then, with the records cut short, each crane's first inspection after the cut."""
    from inspections.frames import load_records
    from mining.reports.forecasting import outcomes
    from mining.reports.results import Results

    with imported(*((file.name, file.read_bytes()) if file else simulated_file(10_000))):
        results = Results(load_records())
    inspections, cranes = outcomes(results), len(results.crane_ids)
    shown = forecast_risks(inspections, cranes).backtest
    scores = [f"{shown[name]['auc']:.3f} / {shown[name]['brier']:.3f}" for name in PREDICTORS]
    rows = [[f"Back-test from {shown['first_date']}", shown["inspections"], *scores, shown["method"]]]
    for day in inspections["day"].quantile(CUTS, interpolation="lower"):
        past = inspections[inspections["day"] < day]
        cases = cases_of(visits_of(past))
        found = visits_of(inspections[inspections["day"] >= day]).groupby("crane")["defective"].first()
        coming = cases[cases["outcome"].isna() & cases["crane"].isin(found.index)]
        known, truth = cases.dropna(subset="outcome").sort_values("day"), found[coming["crane"]].to_numpy()
        chances = [learn(known).predict(coming) for learn in PREDICTORS.values()]
        scores = [f"{roc_auc_score(truth, each):.3f} / {np.mean((each - truth) ** 2):.3f}" for each in chances]
        method = forecast_risks(past, cranes).backtest["method"]
        rows.append([f"Cut at {np.datetime64(day, 'D')}", len(truth), *scores, method])
    print(markdown_table(["AUC / Brier", "Inspections", *PREDICTORS, "Chosen"], rows))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def speed(sizes: list[int]) -> None:
    from django.test import Client

    from mining.reports.refresh import refresh_fleet
    from qizhongjixie.accounts.models import User

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user("benchmark"))

    def view(path: str) -> None:
        if (status := client.get(path).status_code) != 200:
            raise RuntimeError(f"{path} answered {status}")

    with imported(*simulated_file(500)):
        refresh_fleet()  # loads the libraries
    columns = []
    for size in sizes:
        with imported(*simulated_file(size)):
            refresh = cpu_seconds(refresh_fleet)
            columns.append([refresh, *(min(cpu_seconds(partial(view, path)) for _ in range(5)) for path in PAGES)])
    rows = [[name, *map(milliseconds, times)] for name, *times in zip(["Refresh", *PAGES], *columns, strict=True)]
    print(markdown_table(["CPU ms", *(f"{size:,}" for size in sizes)], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("accuracy").add_argument("file", nargs="?", type=Path)
    commands.add_parser("speed").add_argument("sizes", nargs="*", type=int, default=[1_000, 100_000, 1_000_000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="qizhongjixie.settings", QZJX_DATA_DIR=folder, DATABASE_URL="")
        django.setup()
        from qizhongjixie.database import prepare_database

        prepare_database()
        if options.command == "accuracy":
            accuracy(options.file)
        else:
            speed(options.sizes)
    print(environment("django", "pandas", "scikit-learn"))


if __name__ == "__main__":
    main()
