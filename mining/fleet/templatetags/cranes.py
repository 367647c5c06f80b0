from collections.abc import Iterable

from django import template

from inspections.models import Inspection
from mining.fleet.labels import cranes_by_id

register = template.Library()


@register.filter
def with_cranes(records: Iterable[Inspection]) -> list[Inspection]:
    """The records, each given its `crane` or None, for `fleet/_crane_name.html`."""
    records = list(records)
    unnamed = [record for record in records if not hasattr(record, "crane")]
    cranes = cranes_by_id(record.equipment_id for record in unnamed)
    for record in unnamed:
        record.crane = cranes.get(record.equipment_id or 0)  # type: ignore[attr-defined]
    return records
