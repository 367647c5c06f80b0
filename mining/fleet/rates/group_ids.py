"""Numeric ids of groups, as used by URLs of earlier releases and by the API's `segment`."""

from inspections.groups.joins import all_joins
from inspections.keys import key_of

CRANE_GROUPINGS = ("equipment_type", "owner", "maker")


def segment_id(dimension: str, name: str = "") -> int:
    """The same at every refresh, so that links last, and small enough for JavaScript to hold."""
    return key_of(dimension, name) % 2**53


def segment_named(pk: int) -> tuple[str, str] | None:
    """The dimension and name that have this id. The name is "" for the records that state none."""
    from mining.fleet.rates.table import current_table

    for grouping, joins in all_joins().items():
        for name, into in joins.pairs if grouping in CRANE_GROUPINGS else ():
            if segment_id(grouping, name) == pk:
                return grouping, joins.present(into)
    table = current_table()
    names = {grouping: list(table.codes_of(grouping)) for grouping in (*CRANE_GROUPINGS, "age")}
    names |= {
        "month": table.months,
        "year": list({month[:4] for month in table.months}),
        "fleet": [],
        "self_checks": [],
    }
    pairs = ((dimension, name) for dimension, its in names.items() for name in ("", *its))
    return next((pair for pair in pairs if segment_id(*pair) == pk), None)
