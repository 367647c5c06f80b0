"""The units of measurements: those of any reading, and ohms, counts and angles. No Django."""

import re

from inspections.tabular.text import half_width
from inspections.tabular.units import Unit, unit_named

COUNT, DEGREES = Unit("wires", ""), Unit("°", "°")
_OHMS = {
    prefix: Unit(f"{prefix}Ω", "Ω", scale)
    for prefix, scale in {"μ": 1e-6, "m": 1e-3, "": 1, "k": 1e3, "M": 1e6, "G": 1e9}.items()
}
# Only the case of its m tells a megohm from a milliohm.
_PREFIXES = {"K": "k", "千": "k", "kilo": "k", "兆": "M", "meg": "M", "mega": "M", "毫": "m", "milli": "m", "u": "μ"}
_OHM = re.compile(r"(.*?) ?(?:Ω|ω|ohms?|欧姆?)", re.IGNORECASE)
_SPELLINGS = {
    **dict.fromkeys(("根", "丝", "根/捻距", "wire", "wires", "pcs"), COUNT),
    **dict.fromkeys(("°", "deg", "degrees"), DEGREES),
}
_INCH_MARKS = ('"', "''", "′′", "”", "“")


def measuring_unit(text: str) -> Unit | None:
    text = half_width(text).strip()
    if ohm := _OHM.fullmatch(text):
        prefix = ohm[1].lower() if len(ohm[1]) > 1 else ohm[1]
        return _OHMS.get(_PREFIXES.get(prefix, prefix))
    if text in _INCH_MARKS:
        return unit_named("in")
    # 丝 is a wire in a count, and a hundredth of a millimetre in a length. 度 is a temperature or an angle.
    return unit_named(text) or _SPELLINGS.get(text.lower().removesuffix(".")) or unit_named(text.removesuffix("."))


def factor(written: str, wanted: str) -> tuple[float, float] | None:
    """The scale and offset that turn a value in one unit into one in the other; None if they measure unlike things."""
    if written == wanted or (written, wanted) in (("丝", ""), ("度", "°"), ("M", "MΩ"), ("兆", "MΩ")):
        return 1, 0
    if wanted.endswith("Ω") and written in ("k", "K", "M", "G"):
        written += "Ω"
    given, own = measuring_unit(written), measuring_unit(wanted) if wanted else COUNT
    if not given or not own or given.base != own.base:
        return None
    return given.scale / own.scale, given.offset * given.scale / own.scale - own.offset
