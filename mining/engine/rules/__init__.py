"""Association rules from frequent itemsets."""

from collections.abc import Hashable, Iterable
from functools import partial

import numpy as np

from mining.engine.collector import MOST_RESULTS, Checkpoint, Collector, TooManyResults
from mining.engine.itemsets import Itemsets, fp_growth
from mining.engine.itemsets.entries import MOST_ITEMS
from mining.engine.rules.lattice import Lattice, link_subsets
from mining.engine.rules.result import Counts, Rules
from mining.engine.rules.search import RULE, Wanted, find_rules
from mining.engine.statistics import search_space_size
from mining.engine.thresholds import InvalidSetting, checked_confidence, checked_level, checked_limit
from qizhongjixie.messages import Message

__all__ = ["MAX_RULES", "Counts", "Rules", "TooManyResults", "derive_rules", "warm_up"]

MAX_RULES = 20_000_000
BATCH_ITEMSETS = 1 << 12


def derive_rules(
    itemsets: Itemsets,
    min_confidence: float = 0.6,
    max_consequents: int | None = None,
    *,
    antecedents: Iterable[Hashable] | None = None,
    consequents: Iterable[Hashable] | None = None,
    max_len: int | None = None,
    significance: float = 0.05,
    max_rules: int = MAX_RULES,
    checkpoint: Checkpoint | None = None,
) -> Rules:
    """Every rule from the itemsets that holds in at least the share `min_confidence` of its antecedent's rows.

    `antecedents` and `consequents` name the items that may stand on each side, and `max_len` counts both sides. More
    than `max_rules` results are refused, never cut off. `checkpoint` is as for `fp_growth`.
    """
    if not isinstance(itemsets, Itemsets):
        raise TypeError(f"derive_rules takes the result of fp_growth, not a {type(itemsets).__name__}.")
    left, right = _allowed(itemsets, antecedents), _allowed(itemsets, consequents)
    wanted = Wanted(
        checked_confidence(min_confidence),
        checked_limit("max_consequents", max_consequents, MOST_ITEMS),
        checked_limit("max_len", max_len, min(itemsets.max_len or MOST_ITEMS, MOST_ITEMS)),
        left[itemsets.columns],
        right[itemsets.columns],
    )
    level = checked_level(significance)
    collector = _collector(checked_limit("max_rules", max_rules, MOST_RESULTS), checkpoint)

    lattice = Lattice.unlinked(itemsets)
    found = [np.empty(0, RULE)]
    for first in range(1, len(lattice.entries), BATCH_ITEMSETS):
        stop = min(first + BATCH_ITEMSETS, len(lattice.entries))
        link_subsets(lattice, first, stop)
        found.append(collector.collect(find_rules, lattice, wanted, first, stop))
    return Rules(itemsets, level, np.concatenate(found), lattice, partial(_search_space, left, right, wanted))


def warm_up() -> None:
    """Compile, or load from disk, every kernel that mining can need."""
    from scipy.sparse import csr_array

    wide = np.eye(80, dtype=bool)
    for table in (wide, csr_array(wide), wide[:, :2]):
        derive_rules(fp_growth(table, 0.01)).to_frame(statistics=True)


def _allowed(itemsets: Itemsets, chosen: Iterable[Hashable] | None) -> np.ndarray:
    """For each column, whether it is among the chosen items."""
    allowed = np.full(len(itemsets.item_names), chosen is None)
    if chosen is not None:
        columns = {name: column for column, name in enumerate(itemsets.item_names)}
        for name in [chosen] if isinstance(chosen, str) or not isinstance(chosen, Iterable) else chosen:
            if name not in columns:
                raise InvalidSetting(Message("The table has no item named “%(name)s”.", name=str(name)))
            allowed[columns[name]] = True
    return allowed


def _search_space(left: np.ndarray, right: np.ndarray, wanted: Wanted) -> int:
    return search_space_size(
        int(np.sum(left & right)),
        wanted.max_consequents,
        wanted.max_len,
        antecedent_only=int(np.sum(left & ~right)),
        consequent_only=int(np.sum(right & ~left)),
    )


def _collector(limit: int, checkpoint: Checkpoint | None) -> Collector:
    advice = Message(
        "These settings give more than %(limit)s rules. Raise the minimum support or confidence, limit the number of "
        "items in a rule, or allow only one consequent.",
        limit=format(limit, ","),
    )
    return Collector(RULE, limit, advice, checkpoint)
