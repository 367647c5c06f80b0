"""Narrowing a query to ids that were chosen outside the database, however many they are.

A *mask* is a NumPy array that is true at each chosen id. Its first and last values are false, and so stand for a null
and for any id beyond it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from django.core.exceptions import EmptyResultSet, FullResultSet
from django.db.models import F, Lookup, QuerySet
from django.db.models.sql.where import AND, WhereNode

if TYPE_CHECKING:
    import numpy as np

Rows = TypeVar("Rows", bound=QuerySet)
# Takes (rows, field to order by, masked field). Returns the rows' ids, sorted by that order and then by id, and each
# one's value of the masked field. It may include rows that the query would leave out.
Lister = Callable[[QuerySet, str, str], tuple["np.ndarray", "np.ndarray"]]

# Up to this many rows are looked up and sorted in the time that a page takes to render.
FEW = 500
# Looking a row up by its id takes as long as passing over about this many.
LOOK_UP_COST = 50
# MySQL gives up its index for a list of about 30,000.
MOST_LISTED = 20_000


@dataclass(frozen=True, eq=False)
class Selection:
    field: str
    mask: "np.ndarray"
    lister: Lister | None = None

    @cached_property
    def size(self) -> int:
        import numpy as np

        return int(np.count_nonzero(self.mask))

    @property
    def is_listed(self) -> bool:
        return self.size <= max(FEW, min(len(self.mask) // LOOK_UP_COST, MOST_LISTED))

    @cached_property
    def listed(self) -> str:
        """For the statement itself, as there can be more ids than SQLite takes parameters."""
        return ",".join(map(str, self.mask.nonzero()[0].tolist())) or "NULL"

    @cached_property
    def bits(self) -> bytes:
        """Packs four ids into each letter, as SQLite can turn only a character into a number."""
        import numpy as np

        packed = np.packbits(self.mask, bitorder="little")
        return (np.column_stack([packed & 15, packed >> 4]) | 64).tobytes()

    @property
    def condition(self) -> "_Among":
        return _Among(F(self.field), self)


class _Among(Lookup):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, _no_parameters = compiler.compile(self.lhs)
        if self.rhs.is_listed:
            return f"{column} IN ({self.rhs.listed})", []
        # As bytes, since MySQL counts its way to a place in a text, again for each row.
        number, bits = ("UNICODE", "%s") if connection.vendor == "sqlite" else ("ASCII", "_binary %s")
        return f"(({number}(SUBSTR({bits}, ({column} >> 2) + 1, 1)) >> ({column} & 3)) & 1) = 1", [self.rhs.bits]


class _Conditions(WhereNode):
    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        """Hides the other conditions from SQLite's planner, which would prefer any index to a list of ids."""
        listed = [each for each in _chosen(self) if each.rhs.is_listed]
        if not listed:
            return self.as_sql(compiler, connection)
        first = min(listed, key=lambda each: each.rhs.size)
        try:
            sql, parameters = compiler.compile(WhereNode([each for each in self.children if each is not first]))
        except FullResultSet:
            return compiler.compile(first)
        return f"({compiler.compile(first)[0]} AND COALESCE({sql}, 0))", parameters


def selected(rows: Rows, selection: Selection) -> Rows:
    """An ordinary query, which `in_order` and `size_of` answer without passing over the rows that were not chosen."""
    for earlier in _chosen(rows.query.where):
        if earlier.rhs.field == selection.field:
            length = min(len(earlier.rhs.mask), len(selection.mask))
            mask = earlier.rhs.mask[:length] & selection.mask[:length]
            rows, selection = _without(rows, earlier), Selection(selection.field, mask, selection.lister)
            break
    rows = rows.filter(selection.condition)
    rows.query.where = _Conditions(rows.query.where.children)
    return rows


def size_of(rows: QuerySet, order: str = "pk") -> int:
    """`rows.count()`, where the lister adds no rows. It is quickest in the order in which they are also shown."""
    ids = _ids(rows, order.removeprefix("-"))
    return rows.count() if ids is None else len(ids)


def in_order(rows: QuerySet, order: str, after: int | None, size: int) -> Iterator[Any] | None:
    """The rows that follow one of them, read `size` at a time. None where the database must find them itself."""
    if (ids := _ids(rows, order.removeprefix("-"))) is None:
        return None
    import numpy as np

    ids = ids[::-1] if order.startswith("-") else ids
    if after is not None:
        if not len(place := np.flatnonzero(ids == after)):
            return None
        ids = ids[place[0] + 1 :]
    others = _without(rows, _chosen(rows.query.where)[0])

    def read(part: np.ndarray) -> list[Any]:
        mask = np.zeros(int(part.max()) + 2, dtype=bool)
        mask[part] = True
        found = {row.pk: row for row in selected(others.order_by(), Selection("pk", mask))}
        return [found[pk] for pk in part.tolist() if pk in found]

    return (row for start in range(0, len(ids), size) for row in read(ids[start : start + size]))


def _ids(rows: QuerySet, order: str) -> "np.ndarray | None":
    chosen = _chosen(rows.query.where)
    if not chosen or any(each.rhs.size <= FEW or not each.rhs.lister for each in chosen):
        return None
    first = chosen[0]
    try:
        ids, values = first.rhs.lister(_without(rows, first), order, first.rhs.field)
    except EmptyResultSet:
        return None
    return ids[first.rhs.mask.take(values, mode="clip")]


def _chosen(conditions: WhereNode) -> list[_Among]:
    are_all_needed = conditions.connector == AND and not conditions.negated
    return [each for each in conditions.children if isinstance(each, _Among)] if are_all_needed else []


def _without(rows: Rows, condition: _Among) -> Rows:
    rows = rows.all()
    rows.query.where.children.remove(condition)  # type: ignore[arg-type]
    return rows
