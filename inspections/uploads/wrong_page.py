"""A hook by which other apps refuse sheets that belong on their own upload page. `inspections` cannot import them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspections.tabular.grid import Grid

_checks: "list[Callable[[Grid], None]]" = []


def register(check: "Callable[[Grid], None]") -> None:
    """`check` raises `Refusal` for a sheet that must not be imported."""
    if check not in _checks:
        _checks.append(check)


def screen(grid: "Grid") -> None:
    for check in _checks:
        check(grid)
