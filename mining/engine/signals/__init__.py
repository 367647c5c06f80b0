"""What stands out: rates by item, group and period, against what the cranes' type and age lead one to expect.

`fleet`, `groups` and `space` lay out what can be claimed, and `baseline` and `model` give the expected values.
`screening` scores every claim roughly, `judging` tests the few that are left, `selection` keeps one description of each
cause, and `causes` does the same across items. docs/methods/signals.md has the method.
"""

from mining.engine.signals.campaigns import before_and_after
from mining.engine.signals.funnels import funnel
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
