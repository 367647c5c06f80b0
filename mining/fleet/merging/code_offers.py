"""Deriving the pairs of codes that are offered for merging."""

import numpy as np
import pandas as pd

from inspections.keys import key_of
from inspections.models import Equipment
from mining.fleet.cranes.register_rows import read_fields
from mining.fleet.defects.results import Results
from mining.fleet.merging.similar_codes import FIELDS, Code, CodePair, all_keys, look_alikes
from mining.fleet.models import Distinction, LookAlike, Offer
from qizhongjixie.database.bulk import MOST_PARAMETERS
from qizhongjixie.files.spill import Spill
from qizhongjixie.files.spilled_table import SpilledTable


class FleetCodes:
    """Collects each batch's codes, from records of every kind. Only codes whose key hashes collide are compared."""

    def __init__(self, spill: Spill) -> None:
        self._spill, self._hashes = spill, SpilledTable(spill)
        self._count = 0

    def add(self, results: Results) -> None:
        codes = _codes(results)
        codes.index += self._count
        self._count += len(codes)
        texts = codes[list(FIELDS)].to_numpy()
        row, field = np.nonzero(texts != "")
        loose, together = (np.array(list(map(hash, keys)), np.int64) for keys in all_keys(texts[row, field].tolist()))
        owners = {"code": codes.index[row], "crane": codes["id"].to_numpy()[row]}
        is_code = np.diff(row, prepend=-1) > 0
        self._hashes.add(pd.DataFrame(owners | {"is_code": is_code, "loose": loose, "together": together}))
        self._spill.add(self, codes)

    def look_alikes(self) -> list[CodePair]:
        is_wanted = np.zeros(self._count, dtype=bool)
        code, crane, is_code = map(self._hashes.column, ("code", "crane", "is_code"))
        for name in ("loose", "together"):
            is_wanted[code[_are_contested(self._hashes.column(name), crane, is_code)]] = True
        codes = pd.concat(part[is_wanted[part.index]] for part in self._spill.read(self))
        # Of two unregistered cranes, the one with fewer records comes first, and so is merged into the other.
        codes = codes.sort_values(["records", "is_of_register", "is_of_inspection", "day", "identity"], kind="stable")
        texts, cranes = (
            codes[list(names)].to_numpy(dtype=object).tolist() for names in (FIELDS, ("id", *Code._fields[2:]))
        )
        return look_alikes(Code(pk, own, *rest) for own, (pk, *rest) in zip(texts, cranes, strict=True))


def _are_contested(keys: np.ndarray, crane: np.ndarray, is_code: np.ndarray) -> np.ndarray:
    """Whether each key is shared by several cranes, and is the code of at least one."""
    order = np.argsort(keys)
    is_shared = (np.diff(keys[order]) == 0) & (np.diff(crane[order]) != 0)
    shared = np.unique(keys[order[1:][is_shared]])
    return np.asarray(pd.Series(keys).isin(shared[pd.Series(shared).isin(keys[is_code])]))


def store_look_alikes(pairs: list[CodePair]) -> None:
    """Store the offers. Call it inside `changing_fleet`, so that no decision made meanwhile is lost."""
    merged = dict(Equipment.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    told_apart = {
        frozenset((merged.get(first, first), merged.get(second, second))): is_stated
        for first, second, is_stated in Distinction.objects.order_by("is_stated").values_list(
            "first", "second", "is_stated"
        )
    }
    rows = []
    for pair in pairs:
        alias, into = (pair.other, pair.one) if pair.one.is_registered > pair.other.is_registered else pair[:2]
        if alias.crane in merged or into.crane in merged:
            continue
        is_stated = told_apart.get(frozenset((alias.crane, into.crane)))
        is_certain = pair.is_certain and is_stated is None
        rows.append(
            LookAlike(
                id=key_of(str(alias.crane), str(into.crane)) % 2**53,
                alias_id=alias.crane,
                into_id=into.crane,
                code=next(filter(None, alias.texts)),
                written=pair.written,
                likeness=pair.field,
                matched=pair.matched,
                is_exact=pair.is_exact,
                offer=Offer.DECLINED if is_stated else Offer.CERTAIN if is_certain else Offer.DOUBTFUL,
            )
        )
    LookAlike.objects.all().delete()
    LookAlike.objects.bulk_create(rows, batch_size=MOST_PARAMETERS)


def _codes(results: Results) -> pd.DataFrame:
    """For each code, its row of the register; else its latest inspection, or for want of one any latest record."""
    order = results.in_turn
    order = order[np.lexsort([results.is_inspection[order], results.is_register[order]])]
    order = order[~pd.Series(results.rows["equipment"].to_numpy()[order]).duplicated(keep="last")]
    texts = read_fields(results.rows["id"].to_numpy()[order], FIELDS).fillna("")
    cranes = pd.DataFrame(
        {
            "id": results.crane_ids,
            "owner": results.details["owner"].iloc[results.last].to_numpy(dtype=object, na_value=""),
            "location": results.names["location"],
            "is_registered": results.is_registered,
            "is_out_of_use": results.register["is_in_use"].eq(other=False).to_numpy(),
            "name": results.names["name"],
            "records": np.bincount(results.crane[results.crane >= 0], minlength=len(results.crane_ids)),
        }
    ).join(results.crane_places)
    kinds = {"is_of_register": results.is_register[order], "is_of_inspection": results.is_inspection[order]}
    return texts.join(cranes.iloc[results.crane[order]].reset_index(drop=True)).assign(**kinds)
