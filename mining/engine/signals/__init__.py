"""What stands out: rates by item, group and period, against what the cranes' type and age lead one to expect."""

from mining.engine.signals.results import (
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

__all__ = [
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
]
