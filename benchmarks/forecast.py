"""Print the figures of docs/methods/forecast.md, for a file of inspections or else a simulated fleet."""

import argparse
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import django
import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from sklearn.metrics import roc_auc_score

from benchmarks.timing import environment, markdown_table
from inspections.reader.answers import SheetAnswers
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.forecast.checklist import MOST_ITEMS
from mining.forecast.history import cases_of, visits_of
from mining.forecast.predictors import METHODS
from mining.forecast.risk import forecast_risks

if TYPE_CHECKING:
    from mining.fleet.defects.results import Results

CRANES = 1850
# The shares of the inspections that come before each cut.
CUTS = (0.5, 0.65, 0.8)


def results_of(file: ContentFile, answers: SheetAnswers) -> "Results":
    from inspections.frames.loading import load_records
    from inspections.uploads.importing import import_files
    from mining.fleet.defects.results import Results
    from qizhongjixie.database.preparing import prepare_database

    prepare_database()
    import_files([file], answers)
    records = load_records()
    return Results(records).of_kind(records.leading_kind)


def before(results: "Results", day: int) -> "Results":
    """The records are in order of date, so cranes and items keep their numbers."""
    return type(results)(results.records.only(results.day < day))


def risk_scores(past: pd.DataFrame, coming: pd.DataFrame) -> list[object]:
    cases, found = cases_of(visits_of(past)), coming.groupby("crane")["defective"].max()
    asked = cases[cases["outcome"].isna() & cases["crane"].isin(found.index)]
    known, truth = cases.dropna(subset="outcome").sort_values("day"), found[asked["crane"]].to_numpy()
    chances = [learn(known).predict(asked) for learn in METHODS.values()]
    scores = [f"{roc_auc_score(truth, each):.3f} / {np.mean((each - truth) ** 2):.3f}" for each in chances]
    return [len(truth), *scores, forecast_risks(past, past["crane"].max() + 1).backtest["method"]]


def checklist_scores(results: "Results", past: "Results", coming: pd.DataFrame) -> list[object]:
    """The share of the coming defects that a crane's first items name, and that the fleet's commonest do."""
    from mining.fleet.inspect_next.forecasting import first_checks

    found = results.sightings.join(coming["crane"], on="inspection", how="inner")[["crane", "item"]].drop_duplicates()
    listed = first_checks(past).groupby("crane").head(MOST_ITEMS)
    commonest = past.sightings["item"].value_counts().index[:MOST_ITEMS]
    return [len(found), f"{len(found.merge(listed)) / len(found):.1%}", f"{found['item'].isin(commonest).mean():.1%}"]


def report(results: "Results") -> None:
    """The site's own back-test; then, with the records cut short, each crane's first visit after the cut."""
    from mining.fleet.inspect_next.forecasting import outcomes

    inspections = outcomes(results).query("crane >= 0")
    shown = forecast_risks(inspections, len(results.crane_ids)).backtest
    scores = [f"{shown[name]['auc']:.3f} / {shown[name]['brier']:.3f}" for name in METHODS]
    risks, checklists = [[f"Back-test from {shown['first_date']}", shown["inspections"], *scores, shown["method"]]], []
    for day in inspections["day"].quantile(CUTS, interpolation="lower"):
        name, past = f"Cut at {np.datetime64(day, 'D')}", inspections[inspections["day"] < day]
        later = inspections[(inspections["day"] >= day) & inspections["crane"].isin(past["crane"])]
        coming = later[later["day"] == later.groupby("crane")["day"].transform("min")]
        risks.append([name, *risk_scores(past, coming)])
        checklists.append([name, *checklist_scores(results, before(results, day), coming)])
    print(markdown_table(["AUC / Brier", "Inspections", *METHODS, "In use"], risks), end="\n\n")
    print(markdown_table(["Named", "Defects", "Check first", "The fleet's commonest"], checklists), end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.forecast", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="of the simulated fleet")
    SheetAnswers.add_arguments(parser)
    options = parser.parse_args()
    if options.file:
        file = ContentFile(options.file.read_bytes(), name=options.file.name)
    else:
        table = layouts.free_text(simulate_fleet(CRANES, options.seed))
        file = ContentFile(table.to_csv(index=False).encode(), name="simulated.csv")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="qizhongjixie.settings", QZJX_DATA_DIR=folder, DATABASE_URL="")
        django.setup()
        report(results_of(file, SheetAnswers.from_options(vars(options))))
    print(environment("django", "pandas", "scikit-learn"))


if __name__ == "__main__":
    main()
