"""What was known of a crane before each of its inspections."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

PEERS = ("equipment_type", "owner", "maker")
UNKNOWN = -1
# How many imagined inspections at the fleet's rate temper a crane's own rate, and a group's.
OWN_PRIOR = 2
PEER_PRIOR = 20
# Each inspection counts this much less than the one after it.
FADING = 0.6
OLDEST_YEARS = 50
# Logarithms are added up as whole numbers of this unit, so that the order of a sum does not move it.
LOG_UNIT = 2.0**-32

# The model's inputs, under the reason that a person is given for them.
INPUTS = {
    "history": ("own_rate", "recent_rate", "usual_defects", "last_outcome", "last_defects_log", "last_severity"),
    **{peers: (f"{peers}_excess",) for peers in PEERS},
    "age": ("age_capped",),
}


def visits_of(inspections: pd.DataFrame) -> pd.DataFrame:
    """One row for each crane and day, in that order: nothing says which of a day's inspections came first.

    `inspections` has `crane` and `PEERS` as codes (`UNKNOWN` for a blank), `day` as a number, `defective`, the count of
    `defects`, their highest `severity`, and the crane's `age` in years (NaN if unknown). `is_whole`, if it is
    there, is False for one that is on record only because of its result, as in a list of findings.
    """
    return inspections[inspections["crane"] != UNKNOWN].groupby(["crane", "day"], as_index=False).max()


class Totals:
    """The whole fleet's visits, added up by day and by each of `PEERS`. `parts` are the visits of whole cranes."""

    def __init__(self, parts: Iterable[pd.DataFrame]) -> None:
        # `known` visits are those that follow another of their crane.
        self.last_day, self.known = np.iinfo(np.int32).min, 0
        sums: dict[str, list[pd.DataFrame]] = {name: [] for name in ("fleet", *PEERS)}
        for visits in parts:
            self.last_day = int(visits["day"].to_numpy().max(initial=self.last_day))
            self.known += len(visits) - visits["crane"].nunique()
            counts = pd.DataFrame({"seen": 1, "found": visits["defective"]}, dtype=np.int32)
            logs = (np.log1p(visits["defects"].astype(float)) / LOG_UNIT).round().astype(np.int64)
            sums["fleet"].append(counts.assign(logs=logs).groupby(day_keys(0, visits["day"])).sum())
            for peers in PEERS:
                sums[peers].append(counts.groupby(day_keys(visits[peers], visits["day"])).sum())
        self._running = {name: _running(sums.pop(name)) for name in list(sums)}

    def before(self, name: str, groups: Any, days: pd.Series) -> list[np.ndarray]:
        """Of each group's visits before each day: how many, how many were defective, and for the fleet `logs`."""
        keys, sums = self._running[name]
        first, beyond = (np.searchsorted(keys, day_keys(groups, day)) for day in (np.iinfo(np.int32).min, days))
        return [each[beyond] - each[first] for each in sums]


def cases_of(visits: pd.DataFrame, totals: Totals | None = None, *, only_coming: bool = False) -> pd.DataFrame:
    """For each visit, what is known on the eve of the crane's next: its `day` and `outcome`, NaN if yet to come.

    `totals` are the fleet's, where these visits are only some cranes'.
    """
    totals = totals or Totals([visits])
    cases = _own_histories(visits, totals.last_day + 1)
    if only_coming:
        cases = cases[cases["outcome"].isna()].copy()
    seen, found, logs = totals.before("fleet", 0, cases["day"])
    cases["fleet_rate"] = (found + 1) / (seen + 2)
    cases["own_rate"] = logit(shrunk_rate(cases["found"], cases["seen"], cases["fleet_rate"], OWN_PRIOR))
    weight = (1 - FADING ** cases["seen"]) / (1 - FADING)
    cases["recent_rate"] = shrunk_rate(cases.pop("faded"), weight, cases["fleet_rate"], 1)
    cases["usual_defects"] = np.log(
        shrunk_rate(cases.pop("logs"), cases["seen"], logs * LOG_UNIT / seen + 0.01, OWN_PRIOR)
    )
    for peers in PEERS:
        _add_peers(cases, totals, peers)
    return cases


def day_keys(owners: Any, days: Any) -> np.ndarray:
    """Numbers that sort by owner and then by day."""
    return (np.asarray(owners, dtype=np.int64) << 32) + np.asarray(days, dtype=np.int64)


def shrunk_rate(found: Any, seen: Any, prior_rate: Any, weight: Any) -> Any:
    """A rate shrunk towards the prior, as if `weight` more cases had been seen at the prior rate."""
    return (found + weight * prior_rate) / (seen + weight)


def _own_histories(visits: pd.DataFrame, after_the_records: int) -> pd.DataFrame:
    """The columns that need no other crane. Those of its peers count its own visits, for `_add_peers` to take away."""
    crane, outcome = visits.groupby("crane"), visits["defective"].astype(float)
    seen, logs = crane.cumcount() + 1, np.log1p(visits["defects"].astype(float))
    columns = {
        "crane": visits["crane"],
        "day": crane["day"].shift(-1, fill_value=after_the_records),
        "outcome": outcome.groupby(visits["crane"]).shift(-1),
        "seen": seen,
        "found": crane["defective"].cumsum(),
        "faded": _faded(outcome.to_numpy(), seen.to_numpy()),
        "logs": pd.Series(logs).groupby(visits["crane"]).cumsum(),
        "last_outcome": outcome,
        "last_defects": np.maximum(visits["defects"], visits["defective"].astype(int)),
        "last_defects_log": logs,
        "last_severity": visits["severity"],
        "age": visits["age"],
        "age_capped": visits["age"].clip(0, OLDEST_YEARS),
    }
    is_whole = visits.get("is_whole", True)
    in_totals = pd.DataFrame({"seen": is_whole, "found": visits["defective"] & is_whole})
    for peers in PEERS:
        own = in_totals.groupby([visits["crane"], visits[peers]]).cumsum()
        columns |= {peers: visits[peers], f"{peers}_seen": own["seen"], f"{peers}_found": own["found"]}
    return pd.DataFrame(columns)


def _faded(outcomes: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """The crane's defective visits, the older counting for less."""
    found = outcomes.copy()
    # Twenty visits back, a weight is under one in 10,000.
    for back in range(1, min(seen.max(initial=0), 20)):
        found[back:] += FADING**back * outcomes[:-back] * (seen[back:] > back)
    return found


def _add_peers(cases: pd.DataFrame, totals: Totals, peers: str) -> None:
    """How the other cranes of the same type, owner or maker had fared."""
    group = cases.pop(peers).to_numpy()
    for name, total in zip((f"{peers}_seen", f"{peers}_found"), totals.before(peers, group, cases["day"]), strict=True):
        cases[name] = (total - cases[name]).clip(lower=0).where(group != UNKNOWN, 0)
    rate = shrunk_rate(cases[f"{peers}_found"], cases[f"{peers}_seen"], cases["fleet_rate"], PEER_PRIOR)
    cases[f"{peers}_excess"] = logit(rate) - logit(cases["fleet_rate"])


def _running(parts: list[pd.DataFrame]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The parts' keys in order, and for each column the sum of all that comes before each key."""
    table = pd.concat(parts).sort_index()
    is_last = np.diff(table.index, append=np.iinfo(np.int64).max) != 0
    columns = (column.to_numpy() for _, column in table.items())
    sums = [np.insert(column.cumsum(dtype=column.dtype)[is_last], 0, 0) for column in columns]
    return table.index.to_numpy()[is_last], sums
