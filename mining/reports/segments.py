"""The figures of the whole fleet and of each part of it, as columns for `Segment`."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from inspections.frames import FAIL
from mining.forecast.lists import lists_by
from mining.reports.models import AGE_BANDS, Dimension, segment_id
from mining.reports.results import DETAILS, Results

MOST_FAULTS = 12
MOST_VERDICTS = 7


def segment_tables(results: Results) -> Iterator[pd.DataFrame]:
    for dimension, codes, labels in _groupings(results):
        # The inspections that do not say are a group of their own, named "".
        names = ["", *labels]
        table = _figures(results, codes.astype(np.int64) + 1, len(names))
        table = table.assign(dimension=dimension, name=names, id=[segment_id(dimension, name) for name in names])
        yield table[table["inspections"] + table["reinspections"] > 0]


def self_check_table(results: Results) -> pd.DataFrame:
    """One segment of all the self-checks, for a fleet whose other figures are of statutory inspections."""
    dimension = Dimension.SELF_CHECKS.value
    table = _figures(results, np.zeros(len(results.rows), dtype=np.int64), 1)
    return table.assign(dimension=dimension, name="", id=segment_id(dimension))


def _groupings(results: Results) -> Iterator[tuple[str, np.ndarray, list[str]]]:
    """Each dimension, each inspection's group in it (-1 for none), and the groups' names."""
    yield Dimension.FLEET.value, np.full(len(results.rows), -1), []
    for name in DETAILS:
        column = results.details[name].cat
        yield name, column.codes.to_numpy(), column.categories.tolist()
    bands = np.digitize(np.nan_to_num(results.age, nan=-1), list(AGE_BANDS.values())) - 1
    yield Dimension.AGE.value, bands, list(AGE_BANDS)
    for dimension, unit in ((Dimension.YEAR, "datetime64[Y]"), (Dimension.MONTH, "datetime64[M]")):
        codes, starts = pd.factorize(results.rows["date"].to_numpy().astype(unit).astype("datetime64[s]"))
        yield dimension.value, codes, [str(start) for start in starts.astype(unit)]


def _figures(results: Results, group: np.ndarray, count: int) -> pd.DataFrame:
    def total(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(group[chosen], minlength=count)

    rated = results.is_rated
    found = np.column_stack([total(rated & failed) for failed in (results.records.states == FAIL).T])
    tested = np.column_stack([total(rated & looked) for looked in results.attribute_tested.T])
    pairs = pd.unique((results.crane * count + group)[results.crane >= 0])
    parts = zip(
        np.dstack([found, tested]).tolist(),
        _faults(results, group, count),
        _verdicts(results, group, count),
        strict=True,
    )
    with np.errstate(invalid="ignore"):
        defective = total(rated & results.is_defective)
        rate = defective / total(rated)
    return pd.DataFrame(
        {
            "inspections": total(~results.is_reinspection),
            "reinspections": total(results.is_reinspection),
            "rated": total(rated),
            "defective": defective,
            "rate": np.where(np.isnan(rate), None, rate),
            "cranes": np.bincount(pairs % count, minlength=count),
            "figures": [
                json.dumps(dict(zip(("attributes", "faults", "verdicts"), part, strict=True))) for part in parts
            ],
        }
    )


def _faults(results: Results, group: np.ndarray, count: int) -> list[list]:
    """Each group's commonest items, as [phrase, found, tested]."""
    found = results.sightings[results.is_rated[results.sightings["inspection"]]]
    rows, items = found["inspection"].to_numpy(), found["item"].to_numpy()
    # A remark can report an item that the form's own list left unticked. It was evidently looked at.
    found = pd.DataFrame({"group": group[rows], "item": items, "unticked": ~results.tested(rows, items)})
    top = found.groupby(["group", "item"])["unticked"].agg(found="size", unticked="sum").reset_index()
    top = top.sort_values(["group", "found"], ascending=[True, False], kind="stable").groupby("group").head(MOST_FAULTS)

    groups, about = top["group"].to_numpy(), results.items.iloc[top["item"]]
    tested = np.zeros(len(top), dtype=np.int64)
    for members in about.groupby(["attribute", "is_whole_attribute", "column"]).indices.values():
        counted = results.counted(about.index[members[0]])
        tested[members] = np.bincount(group[counted], minlength=count)[groups[members]]
    faults = np.column_stack([about["phrase"], top["found"], tested + top["unticked"]])
    return lists_by(groups, faults.tolist(), count)


def _verdicts(results: Results, group: np.ndarray, count: int) -> list[list]:
    """Each group's [verdict, inspections], for the fleet's commonest verdicts."""
    verdicts = results.rows["verdict"][~results.is_reinspection]
    uses = verdicts.value_counts().drop("", errors="ignore")
    commonest = sorted(zip(-uses.to_numpy(), uses.index.tolist(), strict=True))[:MOST_VERDICTS]
    verdicts = verdicts[verdicts.isin([verdict for _, verdict in commonest])]
    sizes = verdicts.groupby([group[verdicts.index], verdicts], observed=True).size()
    entries = list(zip(sizes.index.get_level_values(1).tolist(), sizes.tolist(), strict=True))
    return lists_by(sizes.index.get_level_values(0).to_numpy(), entries, count)
