"""Where each shoe is drawn on its disc. The drawing is a diagram, in the order of the shoes' numbers."""

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mining.brakes.diagnosis.present_state import Part

RADIUS = 78  # of the circle that the shoes lie on, in a drawing 220 wide
SPREAD = 100  # degrees over which one side's shoes lie, at most


class DrawnShoe(NamedTuple):
    number: int
    x: float
    y: float
    part: "Part | None"  # None if no log measures it


def discs(parts: list["Part"], shoes_per_disc: int) -> list[list[DrawnShoe]]:
    shoes = {int(number): part for part in parts if (number := part.finding.part.removeprefix("shoe_")).isdigit()}
    count = max(2, math.ceil(max(shoes) / shoes_per_disc)) if shoes else 0
    places = _places(shoes_per_disc) if shoes else []
    return [
        [DrawnShoe(number, x, y, shoes.get(number)) for number, (x, y) in enumerate(places, disc * shoes_per_disc + 1)]
        for disc in range(count)
    ]


def _places(shoes: int) -> list[tuple[float, float]]:
    """Half on each side, from the top down."""
    on_a_side = math.ceil(shoes / 2)
    step = min(40.0, (SPREAD + 10 * on_a_side) / on_a_side)
    angles = [math.radians((row - (on_a_side - 1) / 2) * step) for row in range(on_a_side)]
    places = [(side * RADIUS * math.cos(angle), RADIUS * math.sin(angle)) for side in (-1, 1) for angle in angles]
    return [(round(x, 1), round(y, 1)) for x, y in places[:shoes]]
