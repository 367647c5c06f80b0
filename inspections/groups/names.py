"""What groupings and their values are called."""

from collections.abc import Mapping
from urllib.parse import unquote

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from inspections.language.headings.groupings import INSPECTOR, TEAM_SEPARATOR
from inspections.tabular.text import is_chinese, spaceless

__all__ = ["INSPECTOR", "TEAM_SEPARATOR", "group_code", "grouping_label", "members", "name_for", "parse_group"]

_LABELS = {
    "equipment_type": _("Crane type"),
    "owner": _("Owner"),
    "maker": _("Maker"),
    "age": _("Age when inspected"),
    INSPECTOR: _("Inspector"),
}
# What else the fleet's figures are divided by.
_DIMENSIONS = ("year", "month", "fleet", "self_checks")
# The groupings that are fields of a record.
OWN_GROUPINGS = ("owner", "maker", "equipment_type")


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
    if spaceless(heading) not in map(spaceless, taken):
        return heading
    return f"{heading}（列）" if is_chinese(heading) else f"{heading} (column)"


def group_code(group: Mapping[str, str]) -> str:
    """As in `owner:Acme|District:East`."""
    return "|".join(f"{_escaped(name)}:{_escaped(value)}" for name, value in group.items())


def parse_group(code: str) -> dict[str, str]:
    parts = (part.partition(":") for part in code.split("|") if part)
    return {unquote(name): unquote(value) for name, _colon, value in parts}


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace(":", "%3A").replace("|", "%7C")
