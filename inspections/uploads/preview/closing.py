"""A hook by which `mining` tells the preview which defects are open. `inspections` may not import `mining`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from inspections.frames.record_set import RecordSet

# The defects that these records leave open: a row for each, with the ids of its `crane`, `inspection` and `phrase`.
OpenDefects = Callable[["RecordSet"], "pd.DataFrame"]

_registered: list[OpenDefects] = []


def register(function: OpenDefects) -> None:
    _registered[:] = [function]


def open_defects(records: "RecordSet") -> "pd.DataFrame":
    [function] = _registered
    return function(records)
