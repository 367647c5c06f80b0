"""What stands out: rates by item, group and period, against what the cranes' type and age lead one to expect.

`fleet`, `groups` and `search_space` lay out what can be claimed, and `baseline` and `model` give the expected values.
`screening` scores every claim roughly, `judging` tests the few that are left, `selection` keeps one description of each
cause, and `causes` does the same across items. docs/methods/signals.md has the method.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mining.engine.signals.results import (
    Cause,
    Change,
    Comparison,
    Coverage,
    Direction,
    Funnel,
    FunnelLimit,
    FunnelPoint,
    Position,
    Search,
    Signal,
    TrendPoint,
)

if TYPE_CHECKING:
    from mining.engine.signals.campaigns import before_and_after
    from mining.engine.signals.funnels import funnel
    from mining.engine.signals.search import find_signals

__all__ = [
    "Cause",
    "Change",
    "Comparison",
    "Coverage",
    "Direction",
    "Funnel",
    "FunnelLimit",
    "FunnelPoint",
    "Position",
    "Search",
    "Signal",
    "TrendPoint",
    "before_and_after",
    "find_signals",
    "funnel",
]

_HOMES = {"before_and_after": "campaigns", "find_signals": "search", "funnel": "funnels"}


def __getattr__(name: str) -> Any:
    # Imported on first use: pages need the result types, and should not wait for SciPy.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
