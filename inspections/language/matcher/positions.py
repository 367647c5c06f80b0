"""Which of a crane's like parts words are about: the main rope or the auxiliary one, the east rail or the west."""

import re

from inspections.tabular.text import simplified

# Each way of telling like parts apart, and its positions in both languages.
AXES = {
    "duty": {
        "main": r"主(?=钩|吊钩|起升|卷|绳|钢丝|小车|制动|[、/和及与]?副)|\bmain\b(?! (?:girder|beam))",
        "auxiliary": r"副(?=钩|吊钩|起升|卷|绳|钢丝|小车|制动)|\baux(?:iliary)?\b",
    },
    "compass": {"east": r"东|\beast\b", "west": r"西|\bwest\b", "south": r"南|\bsouth\b", "north": r"北|\bnorth\b"},
    "hand": {"left": r"左|\bleft\b", "right": r"右|\bright\b"},
    "end": {"front": r"前(?=后?(?:[侧端轮]|支腿))|\bfront\b", "rear": r"后(?=[侧端轮]|支腿)|\brear\b"},
    "level": {"upper": r"上(?=[侧端部]|限位|极限)|\bupper\b", "lower": r"下(?=[侧端部]|限位|极限)|\blower\b"},
    "motion": {
        "long_travel": r"大(?=(?:[、/]?小)?车)|\b(?:long|bridge|gantry)[ -]travel",
        "cross_travel": r"小车|\b(?:cross[ -]travel|trolley|crab)",
        "hoist": r"起升|\bhoist",
        "luffing": r"变幅|\bluff",
        "slewing": r"回转|\bslew",
    },
}
_AXIS_OF = {position: axis for axis, positions in AXES.items() for position in positions}
_POSITION = re.compile(
    "|".join(f"(?P<{name}>{pattern})" for positions in AXES.values() for name, pattern in positions.items())
    + r"|\d+(?=[#号])|(?<=#)\d+|(?<=no\.)\d+|(?<=no\. )\d+"
)


def positions_in(text: str) -> frozenset[str]:
    found = {match.lastgroup or match[0] for match in _POSITION.finditer(simplified(text))}
    # 主起升钢丝绳 and 主钩钢丝绳 are one rope.
    return frozenset(found if found.isdisjoint(AXES["duty"]) else found - {"hoist"})


def position_in(text: str) -> str:
    """The positions in a fixed order; "" if there are none."""
    return " ".join(sorted(positions_in(text)))


def axis_of(position: str) -> str:
    return _AXIS_OF.get(position, "number")
