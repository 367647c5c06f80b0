"""The fields of a typed record for its inspector and each kept grouping."""

from django import forms
from django.utils.translation import gettext as _

from inspections.groups.models import Grouping
from inspections.groups.names import INSPECTOR, grouping_label
from inspections.reader.records import LONGEST_FIELD

LONGEST_TEAM = 2000


def field_name(grouping: Grouping) -> str:
    return INSPECTOR if grouping.is_inspector else f"group_{grouping.pk}"


def offered_groupings(*, is_inspection: bool) -> dict[str, str]:
    """By their fields' names. An inspection may name its inspector before any file has."""
    names = {field_name(grouping): grouping.name for grouping in Grouping.objects.kept()}
    is_stopped = Grouping.objects.filter(key=Grouping.key_for(INSPECTOR), is_used=False).exists()
    return {INSPECTOR: INSPECTOR} | names if is_inspection and not is_stopped else names


def group_field(grouping: str) -> forms.CharField:
    if grouping == INSPECTOR:
        hint = _("Put a semicolon between names.")
        return forms.CharField(label=grouping_label(grouping), required=False, max_length=LONGEST_TEAM, help_text=hint)
    return forms.CharField(label=grouping, required=False, max_length=LONGEST_FIELD)
