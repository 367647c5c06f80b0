"""Which file each inspection came from, and whether that file could have held one with another result."""

import numpy as np
import pandas as pd

from inspections.columns import read_frame
from inspections.models import Inspection, Repeat, Upload
from mining.reports.results import Results

# Each sheet, and each member of a zip, is a file of its own.
FILE = ["upload", "file", "sheet"]
# Not every row of a list of findings has a defect: some have a remark.
LEAST_LIST_SHARE = 0.9
# So many inspections without one defect, in the months that a list covers, are taken for that list's other half.
LEAST_PASSES = 30


def sources_of(results: Results) -> pd.DataFrame:
    """For each inspection its `file_number`, and `is_selected`: it is on record only because of its result."""
    imported = Upload.objects.filter(status=Upload.Status.IMPORTED)
    lists = list(imported.filter(lists_only_defects=True).values_list("pk", flat=True))
    stored = read_frame(Inspection.objects.all(), ["identity", *FILE] if lists else FILE).set_index("id")
    files = stored.groupby(FILE, observed=True).ngroup().reindex(results.rows["id"], fill_value=0).to_numpy()
    is_selected = np.zeros(len(files), dtype=bool)
    if lists:
        repeats = read_frame(Repeat.objects.all(), ["inspection", *FILE])
        mentions = pd.concat([stored, repeats.join(stored["identity"], on="inspection", how="inner")[stored.columns]])
        is_selected = _are_selected(
            results, mentions[mentions["upload"].isin(imported.values_list("pk", flat=True))], lists
        )
    return pd.DataFrame({"file_number": pd.factorize(files)[0].astype(np.int32), "is_selected": is_selected})


def _are_selected(results: Results, mentions: pd.DataFrame, lists: list[int]) -> np.ndarray:
    """An inspection that any whole ledger has is not, whichever file stored it first or corrected it last."""
    rated = results.rows[["identity", "date"]].assign(is_defective=results.is_defective)[results.is_rated]
    mentions = mentions.merge(rated, on="identity")
    by_file = mentions.groupby(FILE, observed=True)
    size, share = by_file["identity"].transform("nunique"), by_file["is_defective"].transform("mean")
    in_list = mentions["upload"].isin(lists) & (size > 1) & (share >= LEAST_LIST_SHARE)
    only_listed = in_list & ~mentions["identity"].isin(mentions.loc[~in_list, "identity"])

    month = mentions["date"].dt.to_period("M")
    beside_a_list = mentions.assign(is_beside=month.isin(month[only_listed])).groupby(FILE, observed=True)["is_beside"]
    in_passes = (size >= LEAST_PASSES) & (share == 0) & beside_a_list.transform("any")
    in_whole = results.rows["identity"].isin(mentions.loc[~in_list & ~in_passes, "identity"])
    return results.is_rated & ~in_whole.to_numpy()
