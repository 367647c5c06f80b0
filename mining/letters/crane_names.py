"""The names by which owners know their cranes. Few know the 20-digit equipment code."""

from collections.abc import Collection

from django.db.models import Q
from django.db.models.functions import Coalesce

from inspections.groups.models import Grouping
from inspections.language.matcher.tokens import is_blank
from inspections.models import Inspection
from inspections.tabular.text import spaceless
from mining.fleet.models import OpenDefect
from mining.letters.models import Line
from qizhongjixie.database.bulk import in_parts

# The meanings of kept columns that say where in the works a crane stands, the widest first.
PLACES = ("plant", "workshop", "work_area")


class CraneNames:
    """Of the cranes of these defects."""

    def __init__(self, defects: Collection[OpenDefect]) -> None:
        places = sorted(Grouping.objects.kept().filter(meaning__in=PLACES), key=lambda each: PLACES.index(each.meaning))
        self._places = [each.name for each in places]
        owners = {each.crane.pk: spaceless(each.crane.owner) for each in defects if each.crane}
        self._numbers: dict[int, str] = {}
        numbered = Inspection.objects.current().exclude(internal_no="").order_by("date", "pk")
        for part in in_parts(sorted(owners)):
            of_part = numbered.filter(Q(equipment__in=part) | Q(equipment__merged_into__in=part))
            own = of_part.values_list(Coalesce("equipment__merged_into", "equipment"), "owner", "internal_no")
            # Ignore a former owner's number: for the present owner it could mean another crane.
            self._numbers |= {
                crane: number for crane, owner, number in own if spaceless(owner) in ("", owners.get(crane))
            }

    def of(self, defect: OpenDefect) -> str:
        """Its number within the works, its name and its place, as far as the records give them."""
        if crane := defect.crane:
            number = self._numbers.get(crane.pk, "")
            names = [
                number if spaceless(number) != spaceless(crane.code) else "",
                crane.name if crane.has_own_name else "",
            ]
            names += [*(crane.groups.get(place, "") for place in self._places), crane.location]
        else:
            names = [defect.inspection.internal_no, defect.inspection.location]
        text = " · ".join(dict.fromkeys(name for name in names if not is_blank(name)))
        return text[: Line._meta.get_field("crane_name").max_length]
