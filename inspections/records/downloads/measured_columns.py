"""Columns for the values in inspections' own rows, so that a download which is uploaded again keeps them."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Count, Min, QuerySet
from django.utils.translation import gettext as _

from inspections.measurements.models import Measurement
from inspections.measurements.wording import as_cell
from inspections.models import Inspection
from qizhongjixie.database.bulk import in_parts


class MeasuredColumns:
    """A column for each subject, and one for its nominal values or limits if any sheet gave them."""

    def __init__(self, inspections: QuerySet[Inspection]) -> None:
        self.headings: list[str] = []
        self._columns: list[tuple[int, str]] = []
        if not Measurement.objects.exists():
            return
        subjects = Measurement.objects.filter(inspection__in=inspections.values("pk")).values("subject")
        for found in subjects.annotate(first=Min("pk"), nominals=Count("nominal"), limits=Count("limit")).order_by(
            "first"
        ):
            subject = Measurement.objects.get(pk=found["first"])
            name = f"{subject.position} {subject.quantity_name}".strip()
            headings = {
                "value": name,
                "nominal": found["nominals"] and _("%(name)s nominal") % {"name": name},
                "limit": found["limits"] and _("%(name)s limit") % {"name": name},
            }
            for field, heading in headings.items():
                if heading:
                    self.headings.append(f"{heading} ({subject.unit})" if subject.unit else heading)
                    self._columns.append((found["subject"], field))

    def cells(self, ids: Sequence[int]) -> dict[int, list[float | str | None]]:
        """By inspection; blanks for one that has no values."""
        numbers: dict[tuple[int, int, str], list[float | str]] = defaultdict(list)
        for part in in_parts(ids) if self._columns else ():
            for row in Measurement.objects.filter(inspection__in=part).order_by("pk").values():
                for field in ("value", "nominal", "limit"):
                    if (number := row[field]) is not None:
                        cell = as_cell(number, row["bound"] if field == "value" else 0)
                        numbers[row["inspection_id"], row["subject"], field].append(cell)
        blank: list[float | str | None] = [None] * len(self._columns)
        measured = {pk for pk, _subject, _field in numbers}
        return defaultdict(
            lambda: blank, {pk: [_cell(numbers.get((pk, *column), [])) for column in self._columns] for pk in measured}
        )


def _cell(numbers: list[float | str]) -> float | str | None:
    distinct = list(dict.fromkeys(numbers))
    return "; ".join(map(str, distinct)) if len(distinct) > 1 else next(iter(distinct), None)
