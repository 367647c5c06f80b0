"""Every group of one grouping with its figures, for its page and its download."""

from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from inspections.groups.names import grouping_label
from inspections.items import attribute_item
from inspections.language.attributes import ATTRIBUTES
from mining.fleet.lists.downloads import DownloadRows
from mining.fleet.rates.counting import crane_count, rate_of
from mining.fleet.rates.ranking import GroupRate, against_like_cranes, ranking

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from mining.fleet.rates.table import InspectionTable

ORDERS = ("rank", "name", "inspections", "rate", "excess")


class GroupList:
    """`counts` is the `ranking` in the `order` asked for, with each group's `cranes`."""

    def __init__(
        self, table: "InspectionTable", grouping: str, rows: "np.ndarray", key: str | None, order: str
    ) -> None:
        self.table, self.grouping, self.rows, self.key = table, grouping, rows, key
        counts = ranking(table, grouping, rows, key)
        places = {value: place for place, value in enumerate(table.codes_of(grouping))}
        counts = counts.assign(name=counts.index.map(places), rate=counts["found"] / counts["tested"])
        like = against_like_cranes(table, grouping, rows, key)
        self.has_expected = like is not None
        counts = counts.assign(expected=None, excess=counts["rank"]) if like is None else counts.join(like)
        counts = counts.sort_values(order.removeprefix("-"), ascending=not order.startswith("-"), kind="stable")
        self.counts = counts.assign(cranes=self._cranes().reindex(counts.index, fill_value=0))
        self._unstated = rows & table.groups[grouping].isna().to_numpy()

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, part: slice) -> list[tuple[GroupRate, int]]:
        """Each group with its number of cranes."""
        counts = self.counts[["inspections", "found", "tested", "expected", "cranes"]][part]
        return [
            (GroupRate(self.grouping, value, inspections, found, tested, expected if tested else None), cranes)
            for value, inspections, found, tested, expected, cranes in counts.itertuples(name=None)
        ]

    @property
    def unstated(self) -> list[tuple[GroupRate, int]]:
        """The inspections that are in no group, if there are any."""
        found, tested, *_item = rate_of(self.table, self._unstated, self.key)
        group = GroupRate(self.grouping, "", int(self._unstated.sum()), found, tested)
        return [(group, crane_count(self.table, self._unstated))] if group.inspections else []

    def download(self, *, by_attribute: bool) -> DownloadRows:
        """The download. Set `by_attribute` only if enough defects have an attribute for those counts to mean much."""
        attributes, not_known = () if self.key else ATTRIBUTES, _("Not known")
        headings = [grouping_label(self.grouping), _("Cranes"), _("Inspections"), _("With results")]
        headings += [_("With a defect"), _("Defect rate")]
        for key in attributes:
            name = {"attribute": attribute_item(key).name}
            headings += [_("%(attribute)s: defects") % name, _("%(attribute)s: tested") % name]
        headings += [_("Expected for type and age")] if self.has_expected else []
        columns = [self._found_and_tested(key) for key in attributes]

        rows = []
        for place, (group, cranes) in enumerate(self[:] + self.unstated):
            row: list[Any] = [group.name if group.value else _("Not stated"), cranes, group.inspections, group.tested]
            row += [group.found, group.share] if group.tested else [not_known, not_known]
            for found, tested in (column[place] for column in columns):
                row += [found if tested and by_attribute else not_known, tested]
            if self.has_expected:
                row.append(not_known if group.expected is None else group.expected)
            rows.append(row)
        return headings, iter(rows)

    def _found_and_tested(self, key: str) -> list[Any]:
        outcome = self.table.outcome(key).among(self.rows)
        counts = self.table.by_group(self.grouping, **outcome._asdict()).loc[self.counts.index]
        return [*counts.to_numpy().tolist(), outcome.among(self._unstated).counts]

    def _cranes(self) -> "pd.Series":
        import pandas as pd

        cranes, codes = self.table.rows["crane"], self.table.groups[self.grouping].cat.codes
        pairs = pd.DataFrame({"crane": cranes, "code": codes})[self.rows & (cranes > 0)].drop_duplicates()
        members = [(value, code) for value, its in self.table.codes_of(self.grouping).items() for code in its]
        return pairs.merge(pd.DataFrame(members, columns=["value", "code"])).groupby("value")["crane"].nunique()
