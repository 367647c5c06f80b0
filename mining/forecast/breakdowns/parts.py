"""The parts of each crane that are likeliest to break down."""

import numpy as np
import pandas as pd

from mining.forecast.backtest import PLACES
from mining.forecast.breakdowns.findings import is_open
from mining.forecast.breakdowns.log import Log
from mining.forecast.breakdowns.rates import PEERS
from mining.forecast.history import UNKNOWN, day_keys, shrunk_rate

MOST_PARTS = 3
HALF_LIFE = 365
# Priors for which part fails, in imagined breakdowns: a crane's shares are shrunk to its peers', and a group's to the
# fleet's.
OWN_PRIOR, PEER_PRIOR = 16, 20
# A prior for an open defect's effect on its part: this many imagined breakdowns, at exactly the expected rate.
OPEN_PRIOR = 5


def likeliest_parts(log: Log, findings: pd.DataFrame, as_of: int) -> pd.DataFrame:
    """`crane`, `item`, the `chance` that its next breakdown is of that part, and the `times` that one was."""
    named = log.breakdowns[log.breakdowns["item"] != UNKNOWN]
    named = named.assign(weight=0.5 ** ((named["day"].max() - named["day"]) / HALF_LIFE))
    own = named.groupby(["crane", "item"])["weight"].agg(times="size", weight="sum").reset_index()
    findings = findings[(findings["item"] != UNKNOWN) & (findings["day"] < as_of) & log.is_logged[findings["crane"]]]
    groups = [log.cranes[peers].to_numpy(dtype=np.int64) for peers in PEERS]

    candidates = [
        own,
        findings[["crane", "item"]],
        *(_commonest(own, group) for group in (*groups, np.zeros(log.size))),
    ]
    parts = pd.concat(candidates).drop_duplicates(["crane", "item"]).fillna(0).astype({"times": np.int64})
    parts = parts[log.is_logged[parts["crane"]]]
    crane = parts["crane"].to_numpy()
    fleet = (own.groupby("item")["weight"].sum() / own["weight"].sum()).reindex(parts["item"], fill_value=0).to_numpy()
    parts["total"] = np.bincount(own["crane"], own["weight"], log.size)[crane]
    typical = np.mean([_group_shares(own, group, parts, fleet) for group in groups], axis=0)
    parts["chance"] = shrunk_rate(parts["weight"], parts["total"], typical, OWN_PRIOR)

    opened = findings[is_open(findings, as_of)]
    is_flagged = np.isin(day_keys(crane, parts["item"]), day_keys(opened["crane"], opened["item"]))
    added = parts["chance"] * is_flagged * (_open_lift(named, findings, parts, as_of) - 1)
    parts["chance"] = ((parts["chance"] + added) / (1 + np.bincount(crane, added)[crane])).round(PLACES)
    parts = parts.sort_values(["crane", "chance", "item"], ascending=[True, False, True])
    parts = parts[parts["chance"] > 0].groupby("crane").head(MOST_PARTS)
    return parts[["crane", "item", "chance", "times"]].reset_index(drop=True)


def _commonest(own: pd.DataFrame, group: np.ndarray) -> pd.DataFrame:
    """For each crane, the parts that break most in its group."""
    weights = own.assign(group=group[own["crane"]]).groupby(["group", "item"], as_index=False)[["weight"]].sum()
    commonest = weights.sort_values("weight", ascending=False, kind="stable").groupby("group").head(MOST_PARTS)
    return pd.DataFrame({"crane": np.arange(len(group)), "group": group}).merge(commonest)[["crane", "item"]]


def _group_shares(own: pd.DataFrame, group: np.ndarray, parts: pd.DataFrame, fleet: np.ndarray) -> np.ndarray:
    """Each part's share of the breakdowns of the rest of its crane's group, drawn towards its share in the `fleet`."""
    weights = own["weight"].groupby(day_keys(group[own["crane"]], own["item"])).sum()
    totals = own["weight"].groupby(group[own["crane"]]).sum()
    member = group[parts["crane"]]
    had = weights.reindex(day_keys(member, parts["item"]), fill_value=0).to_numpy() - parts["weight"]
    shares = shrunk_rate(had, totals.reindex(member, fill_value=0).to_numpy() - parts["total"], fleet, PEER_PRIOR)
    return np.where(member == UNKNOWN, fleet, shares)


def _open_lift(named: pd.DataFrame, findings: pd.DataFrame, parts: pd.DataFrame, as_of: int) -> float:
    """How many times its usual share of a crane's breakdowns a part has had while a defect of it was open."""
    first, last = findings["day"] + 1, findings["closed_day"].clip(upper=as_of)

    def while_open(keys: np.ndarray, owners: pd.Series | np.ndarray) -> np.ndarray:
        keys = np.sort(keys)
        return np.searchsorted(keys, day_keys(owners, last), "right") - np.searchsorted(keys, day_keys(owners, first))

    pairs = pd.Index(day_keys(parts["crane"], parts["item"]))
    broken, found = (pairs.get_indexer(day_keys(each["crane"], each["item"])) for each in (named, findings))
    of_the_part = while_open(day_keys(broken, named["day"]), found)
    of_the_crane = while_open(day_keys(named["crane"], named["day"]), findings["crane"])
    return max(1, shrunk_rate(of_the_part.sum(), of_the_crane @ parts["chance"].to_numpy()[found], 1, OPEN_PRIOR))
