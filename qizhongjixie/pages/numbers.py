"""How numbers are written, on pages and in reports alike."""

# Halves round up, as in Excel and SPSS. Python takes them to the even digit, or holds them as slightly less than half.
_HALF_UP = 1 + 1e-14


def count(value: float | None, places: int = 0) -> str:
    return "—" if value is None else f"{value * _HALF_UP:z,.{places}f}"


def percent(share: float | None, places: int = 0) -> str:
    """A share as a percentage that never rounds "some" to 0% or "nearly all" to 100%."""
    if share is None:
        return "—"
    step = 10.0**-places
    if 0 < share * 100 < step:
        return f"<{step:.{places}f}%"
    if 100 - step < share * 100 < 100:
        return f">{100 - step:.{places}f}%"
    return f"{share * 100 * _HALF_UP:.{places}f}%"
