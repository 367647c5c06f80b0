"""Formats measured values and limits for display."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.language.measurements.quantities import UP
from inspections.measurements.models import Subject
from inspections.measurements.terms import BOUND_SIGNS, OFF_THE_SCALE, Doubt, LimitSource, NominalSource, Setting

NOMINAL_SOURCE_NAMES = {
    NominalSource.SHEET.value: _("from the sheet"),
    NominalSource.PERSON.value: _("set by a person"),
    NominalSource.ASSUMED.value: _("assumed from its first value"),
}
LIMIT_SOURCE_NAMES = {
    LimitSource.SERIES.value: _("set for this part"),
    LimitSource.SHEET.value: _("from the sheet"),
    LimitSource.SITE.value: _("the site's limit"),
}
DOUBT_NAMES = {
    Doubt.FAILED.value: _(
        "Its sheet marks it as failed, though no value is over its limit. Check the part and the limit."
    ),
    Doubt.TOO_GOOD.value: _(
        "It is far better than a new part would be. Check the value, its unit and the nominal value."
    ),
    Doubt.BOUND.value: _(
        "Its sheet gives only a bound, which allows values on both sides of the limit. Measure it again."
    ),
    Doubt.ZERO.value: _("A resistance of exactly 0 is seldom a true reading. Measure it again."),
    Doubt.OTHER_PART.value: _(
        "It seems to be of another part than the earlier values. Give its position, or note the replacement."
    ),
    Doubt.HEALED.value: _("It was over its limit, and wear does not heal. Check the values, or note the replacement."),
}


def figure(value: float) -> str:
    """Enough digits to tell a value from a limit that it only just passes."""
    return f"{value:.6f}".rstrip("0").removesuffix(".") if abs(value) < 1e-3 else f"{value:.6g}"


def amount(value: float | None, unit: str, bound: int = 0) -> str:
    if value is None:
        return "—"
    number = as_cell(value, bound) if bound else figure(value)
    return f"{number}{unit}" if unit in ("", "%", "°") else f"{number} {unit}"


def reading(measured: Any) -> str:
    """Formats any object with a `value`, a `unit` and perhaps a `bound`."""
    return amount(measured.value, measured.unit, getattr(measured, "bound", 0))


def as_cell(value: float, bound: int) -> float | str:
    """A number, or a bound as the reader takes it."""
    if not bound:
        return value
    return BOUND_SIGNS[bound] + ("" if bound == OFF_THE_SCALE else f"{value:.12g}")


def limit_text(setting: Setting, unit: str) -> str:
    if setting.limit is None:
        return gettext("No limit set")
    if setting.is_share:
        words = gettext("%(share)s above nominal") if setting.direction == UP else gettext("%(share)s below nominal")
        return words % {"share": amount(setting.limit, "%")}
    words = gettext("%(limit)s (upper limit)") if setting.direction == UP else gettext("%(limit)s (lower limit)")
    return words % {"limit": amount(setting.limit, unit)}


def over_limit(subject: Subject, limit: float | None, *, assumed: float | None = None) -> str:
    """`assumed` is the nominal value, where the limit rests on one that no sheet or person gave."""
    values = {"name": subject.title, "value": reading(subject), "limit": amount(limit, subject.unit)}
    words = gettext("%(name)s measured %(value)s, against a limit of %(limit)s.") % values
    return words if assumed is None else f"{words} {assumption(assumed, subject.unit)}"


def assumption(nominal: float, unit: str) -> str:
    words = gettext("The limit assumes that its first value, %(nominal)s, is the nominal one.")
    return words % {"nominal": amount(nominal, unit)}
