"""The forecast, from the site's records."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from inspections.frames.record_set import NOT_APPLICABLE
from inspections.models import Upload
from mining.fleet.defects.results import NO_DAY, Results, with_earlier_phrases
from mining.fleet.rates.comparable import LEAST_WHOLE_SHARE
from mining.fleet.rates.source_files import sources_of
from mining.fleet.refresh.some_cranes import FORECAST_FIELDS
from mining.forecast.checklist import check_first, typical_rates
from mining.forecast.history import PEERS, UNKNOWN
from mining.forecast.lists import lists_by
from mining.forecast.risk import Forecaster
from qizhongjixie.files.spill import Spill


class Forecast(NamedTuple):
    """Each field is in the order of `crane_ids`. `checks` is `check_first`'s result, plus a `phrase` column."""

    crane_ids: np.ndarray
    risk: np.ndarray
    reasons: list[list[list]]
    checks: pd.DataFrame

    def check_lists(self, entries: list) -> list[list]:
        """`entries`, one for each row of `checks`, as a list for each crane."""
        return lists_by(self.checks["crane"].to_numpy(), entries, len(self.risk))

    def fields(self) -> pd.DataFrame:
        """`FORECAST_FIELDS` by the crane's id."""
        checks = self.check_lists(self.checks[["phrase", "times"]].to_numpy().tolist())
        columns = (self.risk, list(map(json.dumps, self.reasons)), list(map(json.dumps, checks)))
        return pd.DataFrame(dict(zip(FORECAST_FIELDS, columns, strict=True)), self.crane_ids, dtype=object)


class FleetForecast:
    """The forecast in batches: `add` each batch's records of the leading kind, call `learn`, then read `parts`."""

    def __init__(self, spill: Spill) -> None:
        self._spill = spill
        self._items: Any = None
        # For each batch, which of its outcomes are from whole ledgers. Empty if there are no lists, or little else.
        self._are_whole: list[np.ndarray] = []

    @cached_property
    def _has_lists(self) -> bool:
        return Upload.objects.filter(status=Upload.Status.IMPORTED, lists_only_defects=True).exists()

    @property
    def _is_withheld(self) -> bool:
        """Lists alone would give every crane a chance near 100%."""
        return self._has_lists and not self._are_whole

    def add(self, results: Results) -> None:
        # Key a crane by its first record's identity, which is unique across batches and effectively random.
        keys, inspections = results.crane_places["identity"].to_numpy(), outcomes(results)
        self._spill.add((self, "outcomes"), inspections.assign(crane=np.append(keys, UNKNOWN)[inspections["crane"]]))
        if self._has_lists:
            rated = results.places.assign(id=results.rows["id"], is_defective=results.is_defective)[results.is_rated]
            is_visit = inspections["crane"].to_numpy() != UNKNOWN
            self._spill.add((self, "rated"), rated.assign(is_rated=True, is_visit=is_visit))
        self._spill.add((self, "findings"), _findings(results))
        self._spill.add((self, "cranes"), (results.crane_ids, keys, _lacks(results)))
        self._items = with_earlier_phrases(results.items, self._items)

    def learn(self) -> dict[str, Any]:
        """Fit the forecast, and return its back-test. Call it inside the `snapshot` in which the batches were read."""
        self._are_whole = self._whole_rows() if self._has_lists else []
        self._forecaster = Forecaster(self._outcomes)
        return self._forecaster.backtest | {"lists_only_defects": self._has_lists, "is_withheld": self._is_withheld}

    def parts(self) -> Iterator[Forecast]:
        typical, phrases = typical_rates(self._spill.read((self, "findings"))), self._items["phrase"].to_numpy()
        pieces = self._outcomes(), self._spill.read((self, "findings")), self._spill.read((self, "cranes"))
        for inspections, (found, cranes), (ids, keys, lacks) in zip(*pieces, strict=True):
            _, risk, reasons = self._forecaster.risks(inspections, keys)
            if self._is_withheld:
                risk, reasons = np.full(len(ids), None), [[]] * len(ids)
            checks = check_first(found, cranes, self._items, lacks, typical)
            yield Forecast(ids, risk, reasons, checks.assign(phrase=phrases[checks["item"]]))

    def _whole_rows(self) -> list[np.ndarray]:
        batches = list(self._spill.read((self, "rated")))
        rated, ends = pd.concat(batches, ignore_index=True), np.cumsum([len(batch) for batch in batches])
        del batches
        is_whole = ~sources_of(rated)["is_selected"].to_numpy()
        is_enough = (is_whole & rated["is_visit"]).sum() > LEAST_WHOLE_SHARE * rated["is_visit"].sum()
        return np.split(is_whole, ends[:-1]) if is_enough else []

    def _outcomes(self) -> Iterator[pd.DataFrame]:
        for number, batch in enumerate(self._spill.read((self, "outcomes"))):
            yield batch.assign(is_whole=self._are_whole[number]) if self._are_whole else batch


def outcomes(results: Results) -> pd.DataFrame:
    """The inspections that a forecast learns from. An undated one has no place in its crane's history."""
    rows, sightings = results.rows, results.sightings
    severity = np.zeros(len(rows), dtype=np.int64)
    np.maximum.at(severity, sightings["inspection"], results.items["severity"].to_numpy()[sightings["item"]])
    columns = {
        "crane": np.where(results.day != NO_DAY, results.crane, UNKNOWN),
        "day": results.day,
        "defective": results.is_defective,
        "defects": results.defect_counts,
        "severity": severity,
        "age": results.age,
        **{peers: results.details[peers].cat.codes.to_numpy(dtype=np.int64) for peers in PEERS},
    }
    return pd.DataFrame(columns)[results.is_rated]


def first_checks(results: Results) -> pd.DataFrame:
    """The result of `check_first`, for a fleet that is loaded in one batch."""
    findings = _findings(results)
    return check_first(*findings, results.items, _lacks(results), typical_rates([findings]))


def _lacks(results: Results) -> np.ndarray:
    return results.records.states[results.latest] == NOT_APPLICABLE


def _findings(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The `found` and `cranes` arguments of `check_first`."""
    seen = results.sightings["inspection"].to_numpy()
    found = pd.DataFrame({"crane": results.crane[seen], "item": results.sightings["item"], "turn": results.turn[seen]})
    found = found[found["crane"] >= 0].drop_duplicates()
    turns = results.turn[results.last]
    cranes = pd.DataFrame(
        {
            "equipment_type": results.details["equipment_type"].cat.codes.to_numpy()[results.last],
            "inspections": np.maximum(turns, 1),
        }
    )
    return found[["crane", "item"]].assign(back=turns[found["crane"]] - found["turn"]), cranes
