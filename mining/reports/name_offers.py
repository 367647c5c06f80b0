"""Deriving the pairs of names that are offered for joining."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import combinations, islice

import numpy as np
import pandas as pd

from inspections.groups.likeness import are_alike, could_be_one_person, personal_words
from inspections.groups.models import NameOffer
from inspections.groups.names import INSPECTOR, members
from mining.reports.results import DETAILS, NO_DAY, Results
from qizhongjixie.bulk import MOST_PARAMETERS

# For each grouping, those with most cranes. The rest come up as these are joined.
MOST_OFFERS = 300
# Of the rarer name's cranes that have a second record, this share must stand under both.
LEAST_SHARE = 0.5
# Fewer cranes that change name together may simply have been sold or moved.
LEAST_RENAMED = 3
# This share of each name's records may lie on the wrong side of a change.
STRAGGLERS = 0.05


def find_name_offers(results: Results) -> list[NameOffer]:
    """`results` are of the whole fleet and of every kind. It needs no lock."""
    order, kept = results.in_turn, results.records.groups
    offers: list[NameOffer] = []
    for grouping, column in [*((name, results.rows[name]) for name in DETAILS), *kept.items()]:
        names, codes = column.cat.categories.tolist(), column.cat.codes.to_numpy()
        rows = order[np.array([*map(bool, names), False])[codes[order]]]
        stated = codes[rows].astype(np.int64), results.crane[rows]
        if grouping == INSPECTOR:
            offers += islice(_of_inspectors(names, *stated), MOST_OFFERS)
        else:
            offers += islice(_of_cranes(str(grouping), names, *stated, results.day[rows]), MOST_OFFERS)
    return offers


def store_name_offers(offers: list[NameOffer]) -> None:
    NameOffer.objects.all().delete()
    NameOffer.objects.bulk_create(offers, batch_size=MOST_PARAMETERS)


def _of_cranes(
    grouping: str, names: list[str], code: np.ndarray, crane: np.ndarray, day: np.ndarray
) -> Iterator[NameOffer]:
    """The arrays are of the records that state the grouping, by crane and then by date."""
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
    # A name that loses its cranes to many others has given way to none of them.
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
    """The first and last day of each of these names that has any, but for `STRAGGLERS`."""
    if not len(wanted):
        return {}
    chosen = np.isin(code, wanted) & (day != NO_DAY)
    days = pd.Series(day[chosen]).groupby(code[chosen])
    first, last = (days.quantile(share, interpolation="nearest") for share in (STRAGGLERS, 1 - STRAGGLERS))
    dates = (each.to_numpy(dtype=np.int64).astype("datetime64[D]").tolist() for each in (first, last))
    return dict(zip(first.index.tolist(), zip(*dates, strict=True), strict=True))


def _of_inspectors(teams: list[str], code: np.ndarray, crane: np.ndarray) -> Iterator[NameOffer]:
    """Colleagues share cranes and succeed each other, so only their names can show that two are one."""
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
