"""What groupings and their values are called."""

from django.utils.translation import gettext_lazy as _

INSPECTOR = "inspector"
# Between the names of inspectors who signed one report.
TEAM_SEPARATOR = "; "
_LABELS = {
    "equipment_type": _("Crane type"),
    "owner": _("Owner"),
    "maker": _("Maker"),
    "age": _("Age when inspected"),
    INSPECTOR: _("Inspector"),
}


def grouping_label(grouping: str) -> str:
    """A kept column goes by its own heading."""
    return str(_LABELS.get(grouping, grouping))


def members(grouping: str, value: str) -> list[str]:
    """The groups that a stored value stands for: an inspection counts for each inspector who signed it."""
    return value.split(TEAM_SEPARATOR) if grouping == INSPECTOR else [value]
