"""Findings as DataFrame columns: the item of each, and which of them count as separate defects."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.items import FoundItem, distinct_items, item_of, position_of
from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import Catalogue
from inspections.language.matcher.qualifiers import Doubt


class PhraseRow(NamedTuple):
    pk: int
    text: str
    note: str
    clause: str
    attribute: str
    item: str
    is_defect: bool
    rectified: bool
    not_inspected: bool
    stated: bool
    doubt: str


def phrase_table(rows: list[PhraseRow], catalogue: Catalogue) -> tuple[pd.DataFrame, list[FoundItem]]:
    """Each phrase's item and attribute as positions (-1 for no attribute), and the items in a fixed order."""
    found = [item_of(row, catalogue) for row in rows]
    place = {attribute: number for number, attribute in enumerate(ATTRIBUTES)}
    items = distinct_items(found)
    position = {item.key: number for number, item in enumerate(items)}
    columns = {
        "phrase": np.array([row.pk for row in rows], dtype=np.int64),
        "item": np.array([position[item.key] for item in found], dtype=np.int64),
        "attribute": np.array([place.get(item.attribute, -1) for item in found], dtype=np.int64),
        "is_defect": np.array([row.is_defect for row in rows], dtype=bool),
        "rectified": np.array([row.rectified for row in rows], dtype=bool),
        "not_inspected": np.array([row.not_inspected for row in rows], dtype=bool),
        "is_about_all": np.array([row.doubt == Doubt.EARLIER for row in rows], dtype=bool),
        "is_next_step": np.array([row.doubt == Doubt.NEXT_STEP for row in rows], dtype=bool),
        "is_cross": np.array([row.stated and not row.note for row in rows], dtype=bool),
        "position": pd.factorize(np.array(["", *map(position_of, rows)], dtype=object))[0][1:],
    }
    return pd.DataFrame(columns).set_index("phrase"), items


def written_findings(frame: pd.DataFrame, findings: pd.DataFrame, phrases: pd.DataFrame) -> pd.DataFrame:
    """The findings joined to their phrases, in the order of `frame`. `inspection` is a row position in `frame`."""
    positions = pd.Index(frame["id"]).get_indexer(pd.Index(findings["inspection"]))
    written = phrases.loc[findings["phrase"]].reset_index().assign(inspection=positions)
    for name in ("has_status", "is_closed"):
        written[name] = findings[name].to_numpy(dtype=bool)
    return written.sort_values("inspection", kind="stable", ignore_index=True)


def without_described_crosses(found: pd.DataFrame, items: list[FoundItem]) -> pd.DataFrame:
    """Drops a cross (×) on an attribute or item when a written finding describes the same defect.

    So are an order such as 整改后报验 and the defects that it is about.
    """
    rows, item, attribute, position = (
        found[name].to_numpy() for name in ("inspection", "item", "attribute", "position")
    )
    is_named = np.array([each.is_named for each in items], dtype=bool)[item]
    is_cross, is_described = found["is_cross"].to_numpy(), np.zeros(len(found), dtype=bool)

    def drop(crosses: np.ndarray, descriptions: np.ndarray, *labels: np.ndarray) -> None:
        if crosses.any() and descriptions.any():
            keys = pd.MultiIndex.from_arrays([rows, *labels])
            is_described[crosses] |= keys[crosses].isin(keys[descriptions])

    is_next_step = found["is_next_step"].to_numpy()
    is_described |= is_next_step & np.isin(rows, rows[~is_next_step & ~found["rectified"].to_numpy()])
    drop(~is_named, is_named, attribute)
    drop(is_named & is_cross & (position == 0), is_named & ~is_cross, item)
    drop(is_named & is_cross & (position > 0), is_named & ~is_cross, item, position)
    return found[~is_described].reset_index(drop=True)


def listed_items_of(
    phrases: pd.DataFrame, items: list[FoundItem], checklists: Mapping[int, list[int]], written: Collection[int]
) -> np.ndarray:
    """`RecordSet.listed_items`. `written` are the ids of the findings' phrases."""
    notes = phrases[phrases.index.isin(written) & phrases["not_inspected"] & ~phrases["is_defect"]]
    noted = [item for item in notes.loc[notes["attribute"] >= 0, "item"].tolist() if items[item].is_graded]
    on_forms = phrases.loc[[pk for listed in checklists.values() for pk in listed], "item"]
    return np.union1d(on_forms, np.array(noted, dtype=np.int64))


def reported_by_upload(frame: pd.DataFrame, defects: pd.DataFrame, items: list[FoundItem]) -> pd.DataFrame:
    """For each upload id: whether it has a defect of a whole attribute, and whether it has one of a named item."""
    upload, uploads = pd.factorize(frame["upload"])
    is_named = np.array([item.is_named for item in items], dtype=np.int64)
    reported = np.zeros((len(uploads), 2), dtype=bool)
    reported[upload[defects["inspection"]], is_named[defects["item"]]] = True
    return pd.DataFrame(reported, uploads)
