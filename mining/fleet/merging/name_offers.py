"""Deriving the pairs of names that are offered for joining."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import combinations, islice

import numpy as np
import pandas as pd

from inspections.groups.models import NameOffer
from inspections.groups.names import INSPECTOR, members
from inspections.groups.similar_names import are_alike, could_be_one_person, personal_words
from mining.fleet.defects.results import DETAILS, NO_DAY, Results
from qizhongjixie.database.bulk import MOST_PARAMETERS
from qizhongjixie.files.spill import Spill
from qizhongjixie.files.spilled_table import SpilledTable

# For each grouping, those with most cranes. The rest come up as these are joined.
MOST_OFFERS = 300
# Of the rarer name's cranes with two or more records, this share must appear under both names.
LEAST_SHARE = 0.5
# Fewer cranes that change name together may simply have been sold or moved.
LEAST_RENAMED = 3
# This share of each name's records may lie on the wrong side of a change.
STRAGGLERS = 0.05


class FleetNames:
    """Collects the group names in each batch's records, of every kind, to find pairs that may be one group."""

    def __init__(self, spill: Spill) -> None:
        self._names, self._records = SpilledTable(spill), SpilledTable(spill)
        self._groupings: list[str] = []

    def add(self, results: Results) -> None:
        names, order = results.rows[list(DETAILS)].join(results.records.groups), results.in_turn
        self._groupings = list(names.columns)
        self._names.add(names.iloc[order])
        self._records.add(
            pd.DataFrame({"crane": results.rows["crane"], "day": results.day}, dtype=np.int32).iloc[order]
        )

    def offers(self) -> list[NameOffer]:
        return [offer for grouping in self._groupings for offer in islice(self._offers(grouping), MOST_OFFERS)]

    def _offers(self, grouping: str) -> Iterator[NameOffer]:
        column = self._names.column(grouping)
        names = column.categories.tolist()
        is_stated = np.array([*map(bool, names), False])[column.codes]
        stated = column.codes[is_stated].astype(np.int64), self._records.column("crane", is_stated).astype(np.int64)
        if grouping == INSPECTOR:
            return _of_inspectors(names, *stated)
        return _of_cranes(grouping, names, *stated, self._records.column("day", is_stated))


def store_name_offers(offers: list[NameOffer]) -> None:
    NameOffer.objects.all().delete()
    NameOffer.objects.bulk_create(offers, batch_size=MOST_PARAMETERS)


def _of_cranes(
    grouping: str, names: list[str], code: np.ndarray, crane: np.ndarray, day: np.ndarray
) -> Iterator[NameOffer]:
    """Offers for names that the same cranes appear under. The arrays are sorted by crane, then date."""
    goes_on, changes = np.diff(crane) == 0, np.diff(code) != 0
    if not len(at := np.flatnonzero(goes_on & changes)):
        return
    low, high = np.minimum(code[at], code[at + 1]), np.maximum(code[at], code[at + 1])
    moves = pd.DataFrame({"pair": low * len(names) + high, "crane": crane[at]}).drop_duplicates()
    pairs, shared = np.unique(moves["pair"], return_counts=True)
    low, high = np.divmod(pairs, len(names))

    owner, own = np.divmod(pd.unique((crane * len(names) + code)[np.append(True, changes | ~goes_on)]), len(names))
    cranes = np.bincount(own, minlength=len(names))
    seen_again = np.bincount(own[np.bincount(crane)[owner] > 1], minlength=len(names))
    moved = np.bincount(np.append(low, high), np.append(shared, shared))
    likely = np.flatnonzero(shared >= LEAST_SHARE * np.minimum(seen_again[low], seen_again[high]))
    # If a name's cranes moved to many other names, it was not renamed to any of them.
    is_mutual = (shared >= LEAST_RENAMED) & (shared > LEAST_SHARE * np.maximum(moved[low], moved[high]))
    timed = likely[is_mutual[likely]]
    spans = _spans(code, day, np.union1d(low[timed], high[timed]))

    for pair in likely[np.argsort(-shared[likely], kind="stable")].tolist():
        one, other = sorted((low[pair], high[pair]), key=lambda each: (cranes[each], len(names[each])))
        changed_on = None
        if is_mutual[pair] and one in spans and other in spans:
            old, new = sorted((one, other), key=spans.__getitem__)
            if spans[old][1] < spans[new][0]:
                one, other, changed_on = old, new, spans[new][0]
        if (alike := are_alike(names[one], names[other])) or changed_on:
            sizes = (shared[pair], cranes[one], cranes[other])
            yield _offer(grouping, names[one], names[other], sizes, are_alike=alike, changed_on=changed_on)


def _spans(code: np.ndarray, day: np.ndarray, wanted: np.ndarray) -> dict[int, tuple[date, date]]:
    """Each wanted name's first and last day of use, ignoring the `STRAGGLERS` share at each end."""
    if not len(wanted):
        return {}
    chosen = np.isin(code, wanted) & (day != NO_DAY)
    days = pd.Series(day[chosen]).groupby(code[chosen])
    first, last = (days.quantile(share, interpolation="nearest") for share in (STRAGGLERS, 1 - STRAGGLERS))
    dates = (each.to_numpy(dtype=np.int64).astype("datetime64[D]").tolist() for each in (first, last))
    return dict(zip(first.index.tolist(), zip(*dates, strict=True), strict=True))


def _of_inspectors(teams: list[str], code: np.ndarray, crane: np.ndarray) -> Iterator[NameOffer]:
    """Offers for inspectors, by similar names. Shared cranes alone prove nothing, as colleagues share cranes."""
    teams_of, by_word = defaultdict(set), defaultdict(list)
    for number, team in enumerate(teams):
        for name in members(INSPECTOR, team):
            teams_of[name].add(number)
    for name in sorted(teams_of):
        for word in {word for word in personal_words(name) if len(word) > 1 and not word.isdigit()}:
            by_word[word].append(name)

    @cache
    def cranes_of(name: str) -> np.ndarray:
        return pd.unique(crane[np.isin(code, list(teams_of[name]))])

    # A word that very many share, such as "Inspector", is no name.
    for pair in sorted({pair for names in by_word.values() if len(names) <= 50 for pair in combinations(names, 2)}):
        # Two who signed one report are two people.
        if could_be_one_person(*pair) and not teams_of[pair[0]] & teams_of[pair[1]]:
            one, other = sorted(pair, key=lambda name: len(cranes_of(name)))
            if shared := np.isin(cranes_of(one), cranes_of(other)).sum():
                sizes = (shared, len(cranes_of(one)), len(cranes_of(other)))
                yield _offer(INSPECTOR, one, other, sizes, are_alike=True, changed_on=None)


def _offer(grouping: str, name: str, into: str, sizes: tuple, **evidence: bool | date | None) -> NameOffer:
    counts = dict(zip(("shared_cranes", "name_cranes", "into_cranes"), map(int, sizes), strict=True))
    key = NameOffer.key_for(grouping, name, into)
    return NameOffer(key=key, grouping=grouping, name=name, into=into, **counts, **evidence)
