"""Decides from its values whether a column with a new heading is a stored grouping that was renamed."""

import numpy as np
import pandas as pd

from inspections.groups.joins import Joins
from inspections.groups.models import Grouping, values_of
from inspections.groups.similar_names import are_alike
from inspections.groups.value_ids import decoded
from inspections.language.headings.groupings import usual_grouping
from inspections.models import Inspection
from inspections.tabular.grid import Column
from inspections.tabular.text import spaceless

LEAST_VALUES = 3
LEAST_CRANES_OF_A_VALUE = 3
MOST_CRANES_COMPARED = 500
# Some cranes move, or change their maintainer.
LEAST_AGREEMENT = 0.9
# Offices use the headings of each set loosely. An installer is no maintainer, even where the firms are the same.
_AREAS = {"district", "county", "region", "province", "city", "street", "park"}
_PLACES = _AREAS | {"plant", "workshop", "work_area", "department"}


def is_renamed(grouping: Grouping, meaning: str, cells: Column, cranes: np.ndarray) -> bool:
    """`meaning` is that of the column's heading, and `cranes` has the key of each row's crane."""
    meanings = {usual_grouping(grouping.name), meaning}
    if grouping.is_inspector or not (meanings <= _PLACES or "" in meanings):
        return False
    known = _known_values(grouping, cells)
    if len(known) < LEAST_VALUES:
        return False
    compared = _compared(grouping, cells, cranes)
    if compared["agrees"].sum() < LEAST_AGREEMENT * len(compared):
        return False
    if meanings <= _AREAS and all(sum(map(str.isalpha, value)) > 1 for value in known):
        return True  # names of areas speak for themselves, so the cranes may be others
    # Value by value, as two gradings in which nearly all are A agree by chance.
    by_value = compared.groupby("value")["agrees"].agg(["sum", "mean"])
    agreed = (by_value["sum"] >= LEAST_CRANES_OF_A_VALUE) & (by_value["mean"] >= LEAST_AGREEMENT)
    return bool(agreed.sum() >= LEAST_VALUES)


def contradicts(grouping: Grouping, cells: Column, cranes: np.ndarray) -> bool:
    """Most cranes have another value there, and not just because one or two groups have a new name."""
    compared = _compared(grouping, cells, cranes)
    others = compared[~compared["agrees"]]
    return 2 * len(others) > len(compared) and others["value"].nunique() >= LEAST_VALUES


def _known_values(grouping: Grouping, cells: Column) -> set[str]:
    """The column's values that the grouping has, if they are most of its values and fill most of its cells."""
    stored = set(map(spaceless, values_of(grouping.name).values_list("text", flat=True)))
    own = set(map(spaceless, cells.used()))
    known = own & stored
    in_cells = cells.each(lambda text: spaceless(text) in known).sum()
    return known if 2 * len(known) > len(own) and 2 * in_cells > cells.filled.sum() else set()


def _compared(grouping: Grouping, cells: Column, cranes: np.ndarray) -> pd.DataFrame:
    """For a sample of the cranes that have both: the column's `value`, and whether the latest stored one `agrees`."""
    own = pd.Series(cells.cells(), cranes)[cells.filled]
    # Keys are hashes, so the first are a fair sample.
    own = own[~own.index.duplicated(keep="last")].sort_index().iloc[:MOST_CRANES_COMPARED]
    records = Inspection.objects.current().filter(equipment__key__in=own.index.tolist()).order_by("date", "pk")
    found = list(records.values_list("equipment__key", "group_ids"))
    texts = pd.Series([text for _, text in found], [crane for crane, _ in found], dtype=object)
    latest = decoded(texts, [grouping])[grouping.name].dropna().to_dict() if found else {}
    values, present = own.reindex(list(latest)).tolist(), Joins.of(grouping.name).present
    pairs = zip(map(present, values), map(present, latest.values()), strict=True)
    agrees = [spaceless(one) == spaceless(other) or are_alike(one, other) for one, other in pairs]
    return pd.DataFrame({"value": list(map(spaceless, values)), "agrees": np.array(agrees, bool)})
