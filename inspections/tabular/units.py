"""The units that a reading may be stated in, and how each converts to the one that is stored."""

from typing import Any, NamedTuple

from inspections.tabular.text import spaceless


class Unit(NamedTuple):
    symbol: str
    base: str
    scale: float = 1
    offset: float = 0
    spellings: str = ""

    def convert(self, values: Any) -> Any:
        """An array in the base unit. Rounded, so that 5.1 bar is exactly the 0.51 MPa that a rule names."""
        if self.symbol == self.base:
            return values
        return ((values + self.offset) * self.scale).round(9)


FRACTION = Unit("0–1", "%", 100, spellings="0-1 fraction ratio 小数")

UNITS = (
    Unit("mm", "mm", spellings="毫米"),
    Unit("μm", "mm", 1e-3, spellings="um micron microns 微米"),
    Unit("0.01 mm", "mm", 1e-2, spellings="丝 忽米"),
    Unit("mil", "mm", 0.0254, spellings="mils thou"),
    Unit("cm", "mm", 10, spellings="厘米"),
    Unit("m", "mm", 1000, spellings="米"),
    Unit("in", "mm", 25.4, spellings="inch inches 英寸"),
    Unit("MPa", "MPa", spellings="兆帕"),
    Unit("bar", "MPa", 0.1, spellings="巴"),
    Unit("mbar", "MPa", 1e-4, spellings="毫巴"),
    Unit("kPa", "MPa", 1e-3, spellings="千帕"),
    Unit("Pa", "MPa", 1e-6, spellings="帕"),
    Unit("psi", "MPa", 0.006894757),
    Unit("kgf/cm²", "MPa", 0.0980665, spellings="kg/cm2"),
    Unit("N", "N", spellings="牛 牛顿"),
    Unit("kN", "N", 1000, spellings="千牛"),
    Unit("°C", "°C", spellings="c degc oc 摄氏度 度"),
    Unit("°F", "°C", 5 / 9, -32, spellings="f degf 华氏度"),
    Unit("K", "°C", 1, -273.15),
    Unit("m/s", "m/s", spellings="mps 米/秒"),
    Unit("m/min", "m/s", 1 / 60, spellings="米/分"),
    Unit("km/h", "m/s", 1 / 3.6),
    Unit("m/s²", "m/s²", spellings="m/s^2 mps2 米/秒2"),
    Unit("s", "s", spellings="sec secs seconds 秒"),
    Unit("ms", "s", 1e-3, spellings="毫秒"),
    Unit("%", "%", spellings="pct percent 百分比"),
    FRACTION,
)


_BY_SPELLING = {spaceless(word): unit for unit in UNITS for word in (unit.symbol, *unit.spellings.split())}


def unit_named(text: str) -> Unit | None:
    return _BY_SPELLING.get(spaceless(text))
