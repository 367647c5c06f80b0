"""Paging by key, so that the last page of a million rows costs what the first does."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from qizhongjixie.selections import in_order

PAGE_ROWS = 50
LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class KeyPage:
    """`previous` and `next` are values for the `page` parameter, or None at an end."""

    rows: list[Any]
    previous: str | None
    next: str | None
    total: int | None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def key_page(
    request: HttpRequest, rows: QuerySet, order: str = "-pk", total: int | None = None, size: int = PAGE_ROWS
) -> KeyPage:
    """The page that `?page=` names: `last`, `after:ID` or `before:ID`, and otherwise the first.

    `order` is one of the model's own fields; ties go by id. Empty values sort lowest, as in SQLite and MySQL.
    """
    field = order.removeprefix("-")
    move, _, anchor_id = request.GET.get("page", "").partition(":")
    anchor = _anchor(rows, field, anchor_id) if move in {"after", "before"} else None
    backwards = move == "last" or (move == "before" and anchor is not None)
    descending = order.startswith("-") != backwards

    found = rows_beyond(rows, anchor, field, descending, size + 1)
    more_ahead, more_behind = len(found) > size, anchor is not None
    found = found[:size]
    if backwards:
        found.reverse()
        more_ahead, more_behind = more_behind, more_ahead
    return KeyPage(
        rows=found,
        previous=f"before:{found[0].pk}" if found and more_behind else None,
        next=f"after:{found[-1].pk}" if found and more_ahead else None,
        total=total,
    )


def rows_beyond(rows: QuerySet, anchor: tuple[Any, int] | None, field: str, descending: bool, most: int) -> list[Any]:
    """The first rows after `anchor`, which is a value of the field and an id."""
    sign = "-" if descending else ""
    if (chosen := in_order(rows, f"{sign}{field}", anchor[1] if anchor else None, most)) is not None:
        return list(islice(chosen, most))
    ordered = rows.order_by(*dict.fromkeys([f"{sign}{field}", f"{sign}pk"]))
    found: list[Any] = []
    for stretch in _stretches_beyond(anchor, field, descending):
        if len(found) < most:
            found += ordered.filter(stretch)[: most - len(found)]
    return found


def _anchor(rows: QuerySet, field: str, anchor_id: str) -> tuple[Any, int] | None:
    try:
        pk = min(int(anchor_id), LARGEST_ID)
        return next(
            ((value, pk) for value in rows.model._default_manager.filter(pk=pk).values_list(field, flat=True)), None
        )
    except (ValueError, ValidationError):
        return None


def _stretches_beyond(anchor: tuple[Any, int] | None, field: str, descending: bool) -> list[Q]:
    """Conditions that together give the rows after `anchor`, in order. An OR of them could not use an index."""
    if anchor is None:
        return [Q()]
    value, pk = anchor
    beyond = "lt" if descending else "gt"
    if field == "pk":
        return [Q(**{f"pk__{beyond}": pk})]
    ties = Q(**{field: value, f"pk__{beyond}": pk})
    if value is None:
        return [ties] if descending else [ties, Q(**{f"{field}__isnull": False})]
    further = Q(**{f"{field}__{beyond}": value})
    return [ties, further, Q(**{field: None})] if descending else [ties, further]
