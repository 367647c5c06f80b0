"""The months between statutory inspections: a crane's own, else the site's for its type, else the shipped ones."""

from inspections.catalogue.store import current_catalogue
from inspections.keys import key_of
from inspections.tabular.text import spaceless
from mining.fleet.models import CraneInterval, TypeInterval

# A stated next date further off than this is a slip of the pen.
LONGEST_INTERVAL_MONTHS = 60


def type_key(equipment_type: str) -> int:
    return key_of(spaceless(equipment_type))


class Intervals:
    def __init__(self) -> None:
        self.shipped = current_catalogue().inspection_interval_months
        self.by_type = dict(TypeInterval.objects.values_list("key", "months"))
        # A crane's own interval wins. Failing that, the shortest among the codes merged into it.
        rows = CraneInterval.objects.order_by("-months").values_list("crane", "crane__merged_into", "months")
        self.by_crane = {into: months for _, into, months in rows if into}
        self.by_crane |= {crane: months for crane, into, months in rows if not into}

    def of_type(self, equipment_type: str) -> int | None:
        return self.by_type.get(type_key(equipment_type)) or self.shipped(equipment_type)
