"""From the fleet's `InspectionTable` to the engine's search, funnel and before-and-after comparison."""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING

from mining.engine.signals import Comparison, Funnel, Search

if TYPE_CHECKING:
    from mining.reports.table import InspectionTable


def search_table(table: "InspectionTable") -> Search:
    """The trusted signals of the whole table."""
    raise NotImplementedError


def inspector_funnel(table: "InspectionTable", item: str | None = None) -> Funnel:
    """Each inspector's found against expected, for an item or any defect."""
    raise NotImplementedError


def campaign_comparison(
    table: "InspectionTable", item: str | None, group: Mapping[str, str], start: date, since: str | None = None
) -> Comparison:
    """The group after `start` against what no campaign would have left. `since` is the signal's own."""
    raise NotImplementedError
