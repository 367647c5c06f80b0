"""Paging, for the site's lists and the API's alike. `?page=` says which page.

A table is paged by key (`after:ID`, `before:ID`, `last`), so the last page of a million rows costs what the first does.
Rows that no indexed field orders, such as a ranking held in an array, have no key, and are paged by number.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from qizhongjixie.database.id_filters import in_order

PAGE_ROWS = 50
LARGEST_ID = 2**63 - 1

# Rows, and the field of their model that orders them, as in "-date". Ties go by id, and empty values sort lowest.
OrderedRows = tuple[QuerySet, str]
# A row's value of that field, and its id.
Key = tuple[Any, int]


@dataclass(frozen=True)
class Page:
    """`previous` and `next` are values for `?page=`, or None at an end. Only a numbered page knows its `positions`."""

    rows: list[Any]
    previous: str | None
    next: str | None
    total: int | None
    positions: tuple[int, int] | None = None

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def has_other_pages(self) -> bool:
        return bool(self.previous or self.next)


def numbered_page(request: HttpRequest, rows: Any, size: int = PAGE_ROWS) -> Page:
    """Of anything that has a length and can be sliced."""
    pages, asked = Paginator(rows, size), request.GET.get("page")
    page = pages.get_page(pages.num_pages if asked == "last" else asked)
    previous = str(page.number - 1) if page.has_previous() else None
    following = str(page.number + 1) if page.has_next() else None
    return Page(list(page), previous, following, pages.count, (page.start_index(), page.end_index()))


def key_page(
    request: HttpRequest, rows: QuerySet, order: str = "-pk", total: int | None = None, size: int = PAGE_ROWS
) -> Page:
    return chained_page(request.GET.get("page", ""), [(rows, order)], size, total)


def chained_page(asked: str, queries: Sequence[OrderedRows], size: int = PAGE_ROWS, total: int | None = None) -> Page:
    """The page by key of several queries, listed one after another. If `asked` names no page, the first."""
    move, _, row_id = asked.partition(":")
    start, key = _find(queries, row_id) if move in {"after", "before"} else (0, None)
    backwards = move == "last" or (move == "before" and key is not None)
    queries = queries[::-1] if move == "last" else queries[start :: -1 if backwards else 1]

    # One row more than the page holds shows whether another page follows.
    found: list[Any] = []
    for number, (rows, order) in enumerate(queries):
        if len(found) <= size:
            field, descending = order.removeprefix("-"), order.startswith("-") != backwards
            found += _rows_beyond(rows, None if number else key, field, descending, size + 1 - len(found))

    more_ahead, more_behind, found = len(found) > size, key is not None, found[:size]
    if backwards:
        more_ahead, more_behind, found = more_behind, more_ahead, found[::-1]
    previous = f"before:{found[0].pk}" if found and more_behind else None
    following = f"after:{found[-1].pk}" if found and more_ahead else None
    return Page(found, previous, following, total)


def _find(queries: Sequence[OrderedRows], row_id: str) -> tuple[int, Key | None]:
    """The number of the query that holds a row, and the row's key there."""
    with suppress(ValueError):
        pk = min(int(row_id), LARGEST_ID)
        for number, (rows, order) in enumerate(queries):
            # With one query, a row that has left the list (a defect just closed, say) still marks the page's position.
            among = rows if len(queries) > 1 else rows.model._default_manager
            for value in among.filter(pk=pk).values_list(order.removeprefix("-"), flat=True):
                return number, (value, pk)
    return 0, None


def _rows_beyond(rows: QuerySet, key: Key | None, field: str, descending: bool, most: int) -> list[Any]:
    sign = "-" if descending else ""
    if (chosen := in_order(rows, f"{sign}{field}", key[1] if key else None, most)) is not None:
        return list(islice(chosen, most))
    ordered = rows.order_by(*dict.fromkeys([f"{sign}{field}", f"{sign}pk"]))
    found: list[Any] = []
    for condition in _conditions_beyond(key, field, descending):
        if len(found) < most:
            found += ordered.filter(condition)[: most - len(found)]
    return found


def _conditions_beyond(key: Key | None, field: str, descending: bool) -> list[Q]:
    """Conditions that in turn give the rows after `key`. An OR of them could not use an index."""
    if key is None:
        return [Q()]
    value, pk = key
    beyond = "lt" if descending else "gt"
    if field == "pk":
        return [Q(**{f"pk__{beyond}": pk})]
    ties = Q(**{field: value, f"pk__{beyond}": pk})
    if value is None:
        return [ties] if descending else [ties, Q(**{f"{field}__isnull": False})]
    further = Q(**{f"{field}__{beyond}": value})
    return [ties, further, Q(**{field: None})] if descending else [ties, further]
