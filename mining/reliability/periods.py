"""Each crane's time at risk: the days on which a breakdown of it would have been logged. Days count from 1970."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

NOWHERE = -1
# A run of days with no breakdown is a gap in the log if it is this long, and its chance is under one in a million.
SHORTEST_GAP, SURPRISE = 21, np.log(1e6)
# A log starts and ends on a breakdown, so a shorter one would make them look frequent.
SHORTEST_LOG = 28
# With fewer days of breakdowns than this, a burst would make the calm around it look like a gap.
FEWEST_DAYS = 20


def periods_at_risk(breakdowns: pd.DataFrame, cranes: pd.DataFrame) -> pd.DataFrame:
    """`crane`, `start` and `end` (inclusive), by crane and start.

    `breakdowns` has `crane`, `day` and `upload`. `cranes` has a row for each: `home` (a number shared by the cranes of
    one owner and plant, or `NOWHERE`), `made_day` and `out_day` (NaN where not known).

    Uploads that share a crane or a home are one log. It covers its cranes, and all others of their homes, from its
    first breakdown to its last, gaps apart.
    """
    home = cranes["home"].to_numpy()
    place = pd.factorize(np.where(home == NOWHERE, -1 - np.arange(len(home)), home))[0]
    rows = breakdowns.assign(place=place[breakdowns["crane"]], upload=pd.factorize(breakdowns["upload"])[0])
    places = pd.DataFrame({"crane": np.arange(len(place)), "place": place})
    periods = places.merge(_periods_of_places(rows), on="place")

    # A crane that broke down was at work then, whatever else is said of it.
    seen = rows.groupby("crane")["day"].agg(["min", "max"]).reindex(cranes.index)
    made, out = np.minimum(cranes["made_day"], seen["min"].fillna(np.inf)), cranes["out_day"].clip(lower=seen["max"])
    crane = periods["crane"].to_numpy()
    start, end = np.fmax(periods["start"], np.asarray(made)[crane]), np.fmin(periods["end"], out.to_numpy()[crane])
    periods = pd.DataFrame({"crane": crane, "start": start, "end": end})
    return periods[start <= end].astype(np.int64).sort_values(["crane", "start"], ignore_index=True)


def gaps_in(periods: pd.DataFrame) -> np.ndarray:
    """[gap, (first day, last day)] for the long stretches between periods in which no crane was at risk."""
    spans = periods[["start", "end"]].drop_duplicates().sort_values("start").to_numpy()
    gaps = np.column_stack([np.maximum.accumulate(spans[:-1, 1]) + 1, spans[1:, 0] - 1])
    return gaps[gaps[:, 1] - gaps[:, 0] + 1 >= SHORTEST_GAP]


def _periods_of_places(rows: pd.DataFrame) -> pd.DataFrame:
    days = rows[["place", "day"]].drop_duplicates()
    links = rows[["place", "upload"]].drop_duplicates()
    log_of = _without_short_logs(_logs(links), days)
    spans = links.join(rows.groupby("upload")["day"].agg(["min", "max"]), on="upload").groupby("place")
    tables = [pd.DataFrame(columns=["place", "start", "end"], dtype=np.int64)]
    for _, log in days.groupby(log_of[days["place"]]):
        first = log["day"].min()
        day = (log["day"] - first).groupby(log["place"])
        kept = _without_gaps(np.ones(log["day"].max() - first + 1, dtype=bool), np.unique(log["day"]) - first)
        sizes = day.size()
        tables.append(_stretches(kept, first).merge(pd.DataFrame({"place": sizes.index[sizes < FEWEST_DAYS]}), "cross"))
        # One plant's files may start later than another's. Inside its own files, its silence is no gap.
        for place in sizes.index[sizes >= FEWEST_DAYS]:
            own = np.zeros_like(kept)
            for start, end in spans.get_group(place)[["min", "max"]].to_numpy() - first:
                own[start : end + 1] = True
            if (kept & ~own).any():
                own |= _without_gaps(kept, np.sort(day.get_group(place)))
            tables.append(_stretches(kept & own, first).assign(place=place))
    return pd.concat(tables)


def _logs(links: pd.DataFrame) -> np.ndarray:
    """Each place's log number. Places that share an upload, directly or through others, share a log."""
    places = int(links["place"].to_numpy().max(initial=0)) + 1
    size = places + int(links["upload"].to_numpy().max(initial=0)) + 1
    graph = coo_array((np.ones(len(links)), (links["place"], links["upload"] + places)), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def _without_short_logs(log_of: np.ndarray, days: pd.DataFrame) -> np.ndarray:
    """Merge short logs into the largest, as a day's or week's report may share no crane with any other."""
    logs = days["day"].groupby(log_of[days["place"]]).agg(["min", "max", "size"])
    short = logs.index[logs["max"] - logs["min"] < SHORTEST_LOG]
    return (
        np.where(np.isin(log_of, short), logs.index.to_numpy()[logs["size"].argmax()], log_of) if len(short) else log_of
    )


def _without_gaps(kept: np.ndarray, days: np.ndarray) -> np.ndarray:
    """The mask `kept`, without any breakdown-free stretch around these days that is too long to be chance."""
    kept = kept.copy()
    while len(days) >= FEWEST_DAYS:
        elapsed = np.append(0, kept.cumsum())
        starts, stops = np.append(0, days + 1), np.append(days, len(kept))
        lengths = elapsed[stops] - elapsed[starts]
        longest = lengths.argmax()
        # Of n days thrown at random, the chance that any one silence takes this share is at most (n + 1)(1 - share)^n.
        surprise = -len(days) * np.log1p(-lengths[longest] / elapsed[-1]) - np.log(len(days) + 1)
        if lengths[longest] < SHORTEST_GAP or surprise < SURPRISE:
            break
        kept[starts[longest] : stops[longest]] = False
    return kept


def _stretches(mask: np.ndarray, first: int) -> pd.DataFrame:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)) + first
    return pd.DataFrame({"start": edges[::2], "end": edges[1::2] - 1})
