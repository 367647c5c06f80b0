"""The value that stands for an attribute in the categorical table: its gravest fault. No Django."""

from typing import TYPE_CHECKING

from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTES, State

if TYPE_CHECKING:
    import numpy as np

NO_FAULT = "ok"
NOT_APPLICABLE = "n/a"
RARE_FAULT = "(rare)"
SPECIAL_FAULTS = [NO_FAULT, NOT_APPLICABLE, RARE_FAULT]
GAP = -1  # the code of an attribute that was not tested


def gravity(item: FoundItem) -> tuple[bool, int]:
    return (item.major_hazard, item.severity)


def fault_codes(states: "np.ndarray", rows: "np.ndarray", found: "np.ndarray", items: list[FoundItem]) -> "np.ndarray":
    """For each state, a code into `SPECIAL_FAULTS` followed by the items. Each defect has one of `rows` and `found`."""
    import numpy as np

    of_state = np.full(256, GAP, dtype=code_type(items))
    of_state[[ord(State.PASS), ord(State.NOT_APPLICABLE)]] = [*map(SPECIAL_FAULTS.index, (NO_FAULT, NOT_APPLICABLE))]
    codes = of_state[states.view(np.uint8)]
    # The sort is stable, so of equally severe items the first in the list stands for the attribute.
    by_rank = np.array(sorted(range(len(items)), key=lambda item: gravity(items[item]), reverse=True), dtype=np.int32)
    ranks, place = by_rank.argsort().astype(np.int32), {name: number for number, name in enumerate(ATTRIBUTES)}
    attribute = np.array([place.get(item.attribute, -1) for item in items], dtype=np.int64)[found]
    best_rank = np.full(codes.size, len(items), dtype=np.int32)
    np.minimum.at(best_rank, (rows * len(ATTRIBUTES) + attribute)[attribute >= 0], ranks[found[attribute >= 0]])
    failed = np.flatnonzero(best_rank < len(items))
    codes.flat[failed] = len(SPECIAL_FAULTS) + by_rank[best_rank[failed]]
    return codes


def code_type(items: list[FoundItem]) -> "np.dtype":
    import numpy as np

    return np.min_scalar_type(-len(SPECIAL_FAULTS) - len(items))
