"""A record's groups as it stores them: the ids of its `GroupValue`s, as in ",3,17,250,", or "" for none.

The combinations of inspector, district and model are nearly as many as the records, so a table of them would save
nothing, and a row for each value would be several times the size of the records' own table.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from inspections.groups.models import Grouping, GroupValue
from inspections.groups.names import TEAM_SEPARATOR, members
from inspections.lookup import look_up
from inspections.tabular.grid import Column, combined_codes, first_positions
from qizhongjixie.database.bulk import MOST_PARAMETERS, insert_columns, next_id, read_batches

# As a cell of a column to encode: a person has taken the value away.
CLEARED = "\x1e"


def encoded(columns: Mapping[Grouping, Column], length: int) -> np.ndarray:
    """Each row's `group_ids` text. It stores new values, so call it inside `changing_records`."""
    if not columns:
        return np.full(length, "", dtype=object)
    codes = combined_codes([cells.codes for cells in columns.values()])
    firsts = first_positions(codes)
    pieces = [
        _pieces(grouping, columns[grouping].take(firsts).compact())
        for grouping in sorted(columns, key=lambda each: each.pk)
    ]
    texts = [text and f",{text}" for text in map("".join, zip(*pieces, strict=True))]
    return np.array(texts, dtype=object)[codes]


def decoded(texts: pd.Series, groupings: list[Grouping]) -> pd.DataFrame:
    """A categorical column for each grouping, by its name, with sorted categories and NaN where it is unstated."""
    if not groupings:
        return pd.DataFrame(index=texts.index)
    codes, distinct = pd.factorize(texts)
    owner, ids = exploded(distinct.tolist())
    values = _values(ids)
    at = values.index.get_indexer(pd.Index(ids))
    of_grouping = np.where(values["text"] == "", 0, values["grouping"])[at]
    columns = {}
    for grouping in groupings:
        own = of_grouping == grouping.pk
        names = _named(owner[own], at[own], values["text"].to_numpy(dtype=object), len(distinct))
        columns[grouping.name] = names.take(codes)
    return pd.DataFrame(columns, index=texts.index)


def exploded(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each id in these texts, in their order: the position of its text, and the id."""
    counts = np.array([text.count(",") - 1 if text else 0 for text in texts], dtype=np.int64)
    whole = "".join(texts).replace(",", " ")
    return np.repeat(np.arange(len(texts)), counts), np.fromstring(whole, dtype=np.int64, sep=" ")


def overlaid(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Merges each pair of texts: `later` wins, and `earlier` fills the groupings that `later` lacks."""
    codes = combined_codes([pd.factorize(earlier)[0], pd.factorize(later)[0]])
    firsts = first_positions(codes)
    (old_owner, old), (new_owner, new) = (exploded(texts[firsts].tolist()) for texts in (earlier, later))
    owner, ids = np.concatenate([old_owner, new_owner]), np.concatenate([old, new])
    grouping = groupings_of(ids)
    slot = owner * (grouping.max(initial=0) + 1) + grouping
    kept = np.flatnonzero(np.append(~np.isin(slot[: len(old)], slot[len(old) :]), np.ones(len(new), bool)))
    kept = kept[np.argsort(slot[kept], kind="stable")]
    pieces = list(map(str, ids[kept].tolist()))
    ends = np.bincount(owner[kept], minlength=len(firsts)).cumsum().tolist()
    texts = [f",{','.join(pieces[start:end])}," if end > start else "" for start, end in pairwise([0, *ends])]
    return np.array(texts, dtype=object)[codes]


def groupings_of(ids: np.ndarray) -> np.ndarray:
    return look_up(GroupValue.objects.all(), "id", ids, "grouping")[:, 1]


def _pieces(grouping: Grouping, cells: Column) -> list[str]:
    """For each cell, its ids with a comma after each."""
    teams = [members(grouping.name, text) if text else [] for text in cells.texts.tolist()]
    id_of = _stored_ids(grouping, list(dict.fromkeys(name for team in teams for name in team)))
    pieces = ["".join(f"{pk}," for pk in sorted({id_of[name] for name in team})) for team in teams]
    return np.array(pieces, dtype=object)[cells.codes].tolist()


def _stored_ids(grouping: Grouping, names: list[str]) -> dict[str, int]:
    texts = np.array([name.replace(CLEARED, "") for name in names], dtype=object)
    keys = np.array([GroupValue.key_for(grouping.name, text) for text in texts], dtype=np.int64)
    ids = look_up(GroupValue.objects.all(), "key", keys)[:, 0]
    if len(unknown := np.flatnonzero(ids == 0)):
        numbers = pd.factorize(keys[unknown])[0]
        ids[unknown] = next_id(GroupValue) + numbers
        first = unknown[first_positions(numbers)]
        columns = {"id": ids[first], "key": keys[first], "text": texts[first]}
        insert_columns(GroupValue, columns | {"grouping": grouping.pk, "records": 0})
    return dict(zip(names, ids.tolist(), strict=True))


def _values(ids: np.ndarray) -> pd.DataFrame:
    """By id, the `grouping` and `text` of at least these values."""
    wanted, values = pd.unique(ids), GroupValue.objects.all()
    values = values.filter(pk__in=[0, *wanted.tolist()]) if len(wanted) < MOST_PARAMETERS else values
    rows = [row for batch in read_batches(values, ["grouping", "text"]) for row in batch]
    return pd.DataFrame(rows, columns=["id", "grouping", "text"]).astype({"id": int, "grouping": int}).set_index("id")


def _named(owner: np.ndarray, at: np.ndarray, texts: np.ndarray, count: int) -> pd.Categorical:
    """For each of `count` owners, its values, which are places in `texts`. Only inspectors come several at once."""
    turn = np.arange(len(owner)) - np.searchsorted(owner, owner)
    places = np.zeros((turn.max(initial=0) + 1, count), np.int64)
    places[turn, owner] = at + 1
    codes = combined_codes(list(places))
    names = [
        TEAM_SEPARATOR.join(sorted(texts[place - 1] for place in team if place))
        for team in places[:, first_positions(codes)].T.tolist()
    ]
    categories = pd.Index(sorted(set(names) - {""}), dtype="str")
    return pd.Categorical.from_codes(categories.get_indexer(pd.Index(names, dtype="str"))[codes], categories)
