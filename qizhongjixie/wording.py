"""How numbers are written, on pages and in reports alike."""


def count(value: float | None) -> str:
    return "—" if value is None else f"{round(value):,}"


def percent(share: float | None, places: int = 0) -> str:
    """A share as a percentage that never rounds "some" to 0% or "nearly all" to 100%."""
    if share is None:
        return "—"
    step = 10.0**-places
    if 0 < share * 100 < step:
        return f"<{step:.{places}f}%"
    if 100 - step < share * 100 < 100:
        return f">{100 - step:.{places}f}%"
    return f"{share * 100:.{places}f}%"
