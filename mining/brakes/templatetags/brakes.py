from datetime import datetime
from typing import Any

from django import template

from inspections.brakelogs.channels import channel
from inspections.brakelogs.limits import amount
from inspections.brakelogs.models import moment_of
from mining.brakes.diagnosis.states import STATUSES
from qizhongjixie.messages import Message
from qizhongjixie.translations import say

register = template.Library()

_LOOKS = {
    "fault": ("tag-bad", "x-octagon-fill"),
    "alarm": ("tag-warn", "exclamation-triangle-fill"),
    "unknown": ("", "question-circle"),
    "within_limits": ("tag-good", "check"),
    "normal": ("tag-good", "check-circle"),
}
_SIGNS = {"fault": "×", "alarm": "!", "unknown": "?", "within_limits": "✓", "normal": "✓"}  # not colour alone


@register.inclusion_tag("brakes/_status.html")
def status_tag(status: str) -> dict[str, Any]:
    css, icon = _LOOKS[status]
    return {"name": STATUSES[status], "css": css, "icon": icon}


@register.filter
def status_sign(status: str) -> str:
    return _SIGNS.get(status, "")


@register.filter
def channel_names(keys: list[str]) -> str:
    return say(Message("%(name)s", name=[channel(key).name for key in keys]))


@register.filter
def moment(ticks: int) -> datetime:
    return moment_of(ticks)


@register.filter
def figure(value: float | None, digits: int = 4) -> str:
    """To so many significant digits, but never a large number with an exponent."""
    if value is None or value == "":
        return "—"
    return f"{value:,.0f}" if abs(value) >= 10**digits else amount(value, digits=digits)
