"""Groups as the columns that `CraneState` and `OpenDefect` store."""

import json
from collections.abc import Callable

import numpy as np
import pandas as pd

from mining.fleet.defects.results import DETAILS, Results
from mining.fleet.lists.group_keys import keys_of


def group_columns(results: Results) -> dict[str, np.ndarray]:
    """The group columns of each crane. Age is left out, because it changes from day to day."""
    kept = results.crane_groups.reset_index(drop=True)
    details = results.details[list(DETAILS)].iloc[results.last].reset_index(drop=True)
    return {"group_keys": group_keys(details.join(kept)), "kept_groups": _joined(kept, _line)}


def group_keys(groups: pd.DataFrame) -> np.ndarray:
    return _joined(groups, keys_of)


def _line(grouping: str, value: str) -> str:
    return json.dumps([grouping, value], ensure_ascii=False) + "\n"


def _joined(groups: pd.DataFrame, text_of: Callable[[str, str], str]) -> np.ndarray:
    joined = np.full(len(groups), "", dtype=object)
    for grouping, column in groups.items():
        codes, values = pd.factorize(column)
        joined += np.array([*(text_of(str(grouping), value) for value in values), ""], dtype=object)[codes]
    return joined
