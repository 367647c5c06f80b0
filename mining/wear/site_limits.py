"""The quantities that a site can set a limit for: the known ones, and those that its users have named."""

from typing import NamedTuple

from django.http import Http404

from inspections.language.measurements.quantities import known_quantities
from inspections.measurements.editing import stamp
from inspections.measurements.limits import SiteLimits
from inspections.measurements.models import Subject
from inspections.measurements.terms import Setting, shipped_setting
from mining.wear.models import WearLine


class SiteQuantity(NamedTuple):
    subject: Subject
    # `own` is what this site has set; `in_force` is what applies.
    own: Setting
    in_force: Setting

    @property
    def key(self) -> int:
        return self.subject.quantity_key

    @property
    def shipped(self) -> Setting:
        return shipped_setting(self.subject.quantity)

    @property
    def stamp(self) -> int:
        return stamp(self.own)


def site_quantities() -> list[SiteQuantity]:
    """Those with no limit come first. A loss in percent is left out, as it follows its quantity."""
    named = WearLine.objects.filter(quantity="").order_by("name", "unit").values("name", "unit").distinct()
    own_names = [WearLine(**each) for each in named]
    known = [WearLine(quantity=key, unit=each.unit) for key, each in known_quantities().items() if not each.loss_of]
    subjects, limits = {each.quantity_key: each for each in (*own_names, *known)}, SiteLimits()
    found = [
        SiteQuantity(each, limits.edited.get(key, Setting()), limits.of(each.quantity, each.name, each.unit))
        for key, each in subjects.items()
    ]
    return sorted(found, key=lambda each: each.in_force.limit is not None)


def quantity_or_404(key: int) -> SiteQuantity:
    for quantity in site_quantities():
        if quantity.key == key:
            return quantity
    raise Http404
