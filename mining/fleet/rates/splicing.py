"""A table of inspections with some cranes' rows replaced by those of another table."""

import numpy as np
import pandas as pd

from inspections.items import FoundItem, distinct_items
from inspections.language.attributes import ATTRIBUTES
from mining.fleet.rates.table import ROW_COLUMNS, InspectionTable

PLACES = {attribute: number for number, attribute in enumerate(ATTRIBUTES)}


def among_units(rows: pd.DataFrame, units: np.ndarray) -> np.ndarray:
    """Which rows of a table belong to these `census.units`."""
    return np.isin(rows["crane"].to_numpy(), units[units > 0]) | np.isin(rows["id"].to_numpy(), -units[units < 0])


def spliced(old: InspectionTable, units: np.ndarray, new: InspectionTable) -> InspectionTable:
    """`old` without the rows of these units, and with `new`'s, each after the others of its day.

    Items and names that only the dropped rows had stay, with no row.
    """
    # Match by id too: a record may be stored under another crane whose merge is not applied here yet.
    kept = ~among_units(old.rows, units) & ~np.isin(old.rows["id"].to_numpy(), new.rows["id"].to_numpy())
    at = np.searchsorted(_sort_keys(old)[kept], _sort_keys(new), side="right") + np.arange(len(new))
    is_old = np.ones(np.count_nonzero(kept) + len(new), dtype=bool)
    is_old[at] = False

    def joined(of_old: np.ndarray, of_new: np.ndarray) -> np.ndarray:
        both = np.empty(len(is_old), dtype=np.result_type(of_old, of_new))
        both[is_old], both[at] = of_old[kept], of_new
        return both

    def joined_names(of_old: pd.Series, of_new: pd.Series) -> pd.Categorical:
        names, codes = of_old.cat.categories, of_old.cat.codes.to_numpy()
        if (names.get_indexer(of_new.cat.categories) < 0).any():
            names = names.union(of_new.cat.categories)
            codes = np.append(names.get_indexer(of_old.cat.categories), -1).astype(np.int32)[codes]
        new_codes = np.append(names.get_indexer(of_new.cat.categories), -1).astype(codes.dtype)[of_new.cat.codes]
        return pd.Categorical.from_codes(joined(codes, new_codes), names, validate=False)

    def joined_bits(of_old: np.ndarray, of_new: np.ndarray) -> np.ndarray:
        return np.packbits(joined(old.unpacked(of_old), new.unpacked(of_new)))

    items = distinct_items([*old.items, *new.items])
    is_listed, is_optional = (
        np.isin([item.key for item in items], [*_keys(old, getattr(old, name)), *_keys(new, getattr(new, name))])
        for name in ("is_listed", "is_optional")
    )
    checked = [joined_bits(old.checked[number], new.checked[number]) for number in PLACES.values()]
    check_of, checks = np.zeros(len(items), dtype=np.int64), {}
    for number, item in enumerate(items):
        alike = (item.attribute, item.is_named, item.key if is_optional[number] else "")
        if alike not in checks:
            checks[alike] = len(checked)
            checked.append(joined_bits(*(_checked(each, item, is_optional[number]) for each in (old, new))))
        check_of[number] = checks[alike]

    old_defects, new_defects = _defects(old, _places(kept, is_old), items), _defects(new, at, items)
    defects = np.insert(old_defects, np.searchsorted(old_defects[:, 0], new_defects[:, 0]), new_defects, axis=0)
    rows = {name: joined(old.rows[name].to_numpy(), new.rows[name].to_numpy()) for name in ROW_COLUMNS}
    return InspectionTable(
        version=new.version,
        kind=old.kind,
        rows=pd.DataFrame(rows | {"verdict": joined_names(old.rows["verdict"], new.rows["verdict"])}, copy=False),
        groups=pd.DataFrame({name: joined_names(old.groups[name], new.groups[name]) for name in old.groups.columns}),
        defects=pd.DataFrame(defects, columns=["inspection", "item"]),
        items=items,
        checked=np.array(checked),
        check_of=check_of,
        failed=np.array(list(map(joined_bits, old.failed, new.failed))),
        is_listed=is_listed,
        is_optional=is_optional,
    )


def _sort_keys(table: InspectionTable) -> np.ndarray:
    """A misdated row has no date but stands among the dated ones, so it takes that of the row before."""
    keys = np.maximum.accumulate(table.rows["date"].to_numpy(dtype="datetime64[s]").view(np.int64))
    last_day = np.searchsorted(keys, keys[-1]) if len(keys) else 0
    keys[last_day:][table.rows["date"].iloc[last_day:].isna()] = np.iinfo(np.int64).max
    return np.maximum.accumulate(keys)


def _keys(table: InspectionTable, chosen: np.ndarray) -> list[str]:
    return [table.items[number].key for number in np.flatnonzero(chosen)]


def _checked(table: InspectionTable, item: FoundItem, is_optional: bool) -> np.ndarray:
    """An item's "tested" bits, as `RecordSet.ticked` would give them if this table had all the fleet's items."""
    number = table.positions.get(item.key)
    if number is not None and table.is_optional[number] == is_optional:
        return table.checked[table.check_of[number]]
    counted = table.rows["is_rated"] & table.rows["could_name" if item.is_named else "could_cross"]
    bits = np.packbits((counted & ~table.rows["has_checklist"] if is_optional else counted).to_numpy())
    return bits & table.checked[PLACES[item.attribute]] if item.attribute in PLACES else bits


def _places(kept: np.ndarray, is_old: np.ndarray) -> np.ndarray:
    """Where each old row goes, or -1."""
    places = np.full(len(kept), -1, dtype=np.int32)
    places[kept] = np.flatnonzero(is_old)
    return places


def _defects(table: InspectionTable, places: np.ndarray, items: list[FoundItem]) -> np.ndarray:
    positions = {item.key: number for number, item in enumerate(items)}
    numbers = np.array([positions[item.key] for item in table.items], dtype=np.int32)
    at = places[table.defects["inspection"].to_numpy()].astype(np.int32)
    return np.column_stack([at[at >= 0], numbers[table.defects["item"].to_numpy()[at >= 0]]])
