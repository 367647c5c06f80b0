"""What groupings and their values are called."""

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from inspections.keys import folded
from inspections.language.groupings import INSPECTOR, TEAM_SEPARATOR
from inspections.tabular.text import is_chinese

__all__ = ["INSPECTOR", "TEAM_SEPARATOR", "grouping_label", "members", "name_for"]

_LABELS = {
    "equipment_type": _("Crane type"),
    "owner": _("Owner"),
    "maker": _("Maker"),
    "age": _("Age when inspected"),
    INSPECTOR: _("Inspector"),
}
# What else the fleet's figures are divided by.
_DIMENSIONS = ("year", "month", "fleet", "self_checks")


def grouping_label(grouping: str) -> str:
    """A kept column goes by its own heading."""
    return str(_LABELS.get(grouping, grouping))


def members(grouping: str, value: str) -> list[str]:
    """The groups that a stored value stands for: an inspection counts for each inspector who signed it."""
    return value.split(TEAM_SEPARATOR) if grouping == INSPECTOR else [value]


def name_for(heading: str) -> str:
    """The heading itself, unless it could be taken for a built-in grouping in either language."""
    taken = {*_LABELS, *_DIMENSIONS}
    for language in ("en", "zh-hans"):
        with translation.override(language):
            taken.update(map(str, _LABELS.values()))
    if folded(heading) not in map(folded, taken):
        return heading
    return f"{heading}（列）" if is_chinese(heading) else f"{heading} (column)"
