"""Defect rates and verdict counts for selected rows of the inspection table, for pages and documents."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _

from inspections.items import FoundItem, attribute_item
from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.models import verdict_name

if TYPE_CHECKING:
    import numpy as np

    from mining.fleet.rates.table import InspectionTable

MOST_VERDICTS = 7


class Rate(NamedTuple):
    """The defect rate of an `item`, or of any defect. `is_unnamed` means fail marks that name only an attribute."""

    found: int
    tested: int
    item: FoundItem | None = None
    is_unnamed: bool = False

    @property
    def share(self) -> float | None:
        return self.found / self.tested if self.tested else None

    @property
    def key(self) -> str | None:
        return self.item.key if self.item else None

    @property
    def is_major(self) -> bool:
        return bool(self.item and self.item.major_hazard)

    @property
    def name(self) -> str:
        """Unnamed marks are only part of their attribute's defects, so they get a different name from it."""
        if not self.item:
            return _("Any defect")
        if self.is_unnamed:
            return _("%(attribute)s: a defect that is not named") % {"attribute": self.item.name}
        return self.item.name


def rate_of(table: "InspectionTable", rows: "np.ndarray", key: str | None = None) -> Rate:
    return Rate(*table.outcome(key).among(rows).counts)


def attribute_rates(table: "InspectionTable", rows: "np.ndarray") -> list[Rate]:
    return [rate_of(table, rows, key)._replace(item=attribute_item(key)) for key in ATTRIBUTES]


def fault_rates(table: "InspectionTable", rows: "np.ndarray") -> list[Rate]:
    """Every item that these rows found, the commonest first."""
    counts = table.item_counts(rows)
    counts = counts[counts["found"] > 0].sort_values("found", ascending=False, kind="stable")
    items = (table.items[number] for number in counts.index.tolist())
    return [
        Rate(found, tested, item, not item.is_named)
        for item, (found, tested) in zip(items, counts.to_numpy().tolist(), strict=True)
    ]


def verdict_masks(table: "InspectionTable", rows: "np.ndarray") -> dict[str, "np.ndarray"]:
    """These rows by the name of their verdict, each row once. The known verdicts come first, the rare ones last."""
    column = table.rows["verdict"]
    uses = column.iloc[rows.nonzero()[0]].value_counts().drop("", errors="ignore")
    used = sorted(uses.index[uses > 0].tolist(), key=lambda verdict: (-uses[verdict], verdict))
    verdicts = [each for each in VERDICT_NAMES if each in used] + [each for each in used if each not in VERDICT_NAMES]
    masks: dict[str, np.ndarray] = {}
    rest = rows.copy()
    for verdict in verdicts[:MOST_VERDICTS]:
        has_it = rows & (column == verdict).to_numpy()
        masks[verdict_name(verdict)] = has_it | masks.get(verdict_name(verdict), False)
        rest &= ~has_it
    return masks | ({_("Other or no verdict"): rest} if rest.any() else {})


def verdict_counts(table: "InspectionTable", rows: "np.ndarray") -> dict[str, int]:
    return {name: int(mask.sum()) for name, mask in verdict_masks(table, rows).items()}


def crane_count(table: "InspectionTable", rows: "np.ndarray") -> int:
    import numpy as np

    return int(np.count_nonzero(np.bincount(table.rows["crane"].to_numpy().compress(rows))[1:]))
