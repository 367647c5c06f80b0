"""A table's in-memory search index: blocks of rows as they were loaded, and the rows that have changed since."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np
from django.db.models import Model, Q, QuerySet

from inspections.search.columns import Column, Columns, Test
from inspections.search.models import Block, Indexed
from inspections.tabular.text import spaceless
from qizhongjixie.database.id_filters import Selection, selected
from qizhongjixie.files.arrays import load_arrays, save_arrays
from qizhongjixie.files.storage import delete_on_commit


class _Loaded(NamedTuple):
    stamp: UUID
    reading: UUID
    whole: Columns
    changed: np.ndarray
    changes: Columns


class Index:
    """A snapshot of a table, whose methods return boolean masks by id. Threads share it, so do not modify it."""

    def __init__(self, blocks: Sequence[_Loaded]) -> None:
        self._blocks = blocks
        lasts = (ids[-1] for each in blocks for ids in (each.whole.ids, each.changed) if len(ids))
        self.length = int(max(lasts, default=0)) + 2

    def mask_of(self, ids: Any = ()) -> np.ndarray:
        mask, ids = np.zeros(self.length, dtype=bool), np.asarray(ids, dtype=np.intp)
        mask[ids[ids < self.length - 1]] = True
        return mask

    def everything(self) -> np.ndarray:
        return self._gathered(bool, lambda columns: True)

    def where(self, name: str, test: Test) -> np.ndarray:
        def passing(columns: Columns) -> Any:
            return name in columns.by_name and columns.by_name[name].passing(test, len(columns.ids))

        return self._gathered(bool, passing)

    def containing(self, names: Iterable[str], text: str) -> np.ndarray:
        """A mask of the rows with `text` in any of these columns, ignoring case, width and spaces."""
        mask, wanted = self.mask_of(), spaceless(text)
        for name in names:
            mask |= self.where(name, lambda texts: texts.containing(wanted))
        return mask

    def among(self, name: str, texts: Iterable[str]) -> np.ndarray:
        """The texts must be `spaceless` if the column is."""
        wanted = set(texts)
        return self.where(name, lambda stored: stored.among(wanted))

    def having(self, name: str, numbers: Any) -> np.ndarray:
        wanted = np.asarray(numbers, dtype=np.intp)
        if len(wanted) == 1:
            return self.where(name, lambda values: values == int(wanted[0]))
        is_wanted = np.zeros(wanted.max(initial=0) + 2, dtype=bool)
        is_wanted[wanted] = True
        return self.where(name, lambda values: is_wanted.take(values, mode="clip"))

    def numbers(self, name: str) -> np.ndarray:
        """A column's values as an array indexed by id. The column must have one number for each row."""
        return self._gathered(np.int32, lambda columns: columns.by_name[name].values)

    def values(self, name: str, mask: np.ndarray) -> Iterator[tuple[Column, np.ndarray, np.ndarray]]:
        """Part by part, for these rows: the column, its values, and each one's id."""
        for block in self._blocks:
            for columns in (block.whole, block.changes):
                if (column := columns.by_name.get(name)) is not None:
                    ids = columns.ids if column.rows is None else columns.ids.take(column.rows)
                    chosen = mask.take(ids)
                    if columns is block.whole and len(block.changed):
                        chosen &= ~self._changed.take(ids)
                    yield column, column.values.compress(chosen), ids.compress(chosen)

    def text_counts(self, name: str, mask: np.ndarray) -> Counter[str]:
        counted: Counter[str] = Counter()
        for column, values, _ids in self.values(name, mask):
            counts = np.bincount(values)
            counted.update({column.texts[at]: int(counts[at]) for at in counts.nonzero()[0]})  # type: ignore[index]
        return counted

    def ordered_by(self, name: str) -> np.ndarray:
        """All ids, sorted by a numeric column and then by id."""
        if name not in self._orders:
            self._orders[name] = np.argsort(self.numbers(name), kind="stable")
        return self._orders[name]

    @cached_property
    def _orders(self) -> dict[str, np.ndarray]:
        return {}

    @cached_property
    def _changed(self) -> np.ndarray:
        return self.mask_of(np.concatenate([each.changed for each in self._blocks]))

    def _gathered(self, kind: Any, of: Callable[[Columns], Any]) -> np.ndarray:
        by_id = np.zeros(self.length, dtype=kind)
        for block in self._blocks:
            if len(block.whole.ids) and (found := of(block.whole)) is not False:
                by_id[block.whole.places] = found
            if len(block.changed):
                by_id[block.changed] = 0
                by_id[block.changes.places] = of(block.changes)
        return by_id


class Indexer:
    """Keeps a table's `Index` current. `read` gives the columns of some of its rows."""

    def __init__(self, table: Indexed, model: type[Model], read: Callable[[QuerySet], Columns]) -> None:
        self.table, self._rows, self._read = table, model._base_manager, read
        self._loaded: dict[int, _Loaded] = {}
        self._index, self._lock = Index([]), Lock()

    def current(self) -> Index:
        """The index with every committed change. It writes nothing, so it never waits for an import."""
        blocks = Block.objects.filter(table=self.table).order_by("number")
        with self._lock:
            if dict(blocks.values_list("number", "stamp")) != {at: each.stamp for at, each in self._loaded.items()}:
                self._loaded = {block.number: self._load(block) for block in blocks}
                self._index = Index(list(self._loaded.values()))
            return self._index

    def store(self, block: Block) -> None:
        """Saves a block's columns to a file, so that other processes need not read its rows from the database."""
        name = save_arrays("search", self._read(self._rows.filter(_within(block))).to_arrays())
        # Outside any transaction: a host that froze while waiting for this row would keep its lock.
        unchanged = Block.objects.filter(pk=block.pk, stamp=block.stamp)
        is_stored = unchanged.update(file=name, changed=[], reading=uuid4(), stamp=uuid4())
        delete_on_commit(filter(None, [str(block.file) if is_stored else name]))

    def _load(self, block: Block) -> _Loaded:
        former, changed = self._loaded.get(block.number), np.array(block.changed, dtype=np.intp)
        if former and former.stamp == block.stamp:
            return former
        if former and former.reading == block.reading:
            # Also those whose change was rolled back after they were read.
            whole, changed = former.whole, np.union1d(former.changed, changed)
        else:
            whole = self._stored(block) or self._read(self._rows.filter(_within(block)))
        mask = np.zeros(changed.max(initial=0) + 2, dtype=bool)
        mask[changed] = True
        rows = selected(self._rows.all(), Selection("pk", mask)) if len(changed) else None
        changes = Columns(changed, {}) if rows is None else self._read(rows)
        return _Loaded(block.stamp, block.reading, whole, changed, changes)

    def _stored(self, block: Block) -> Columns | None:
        try:
            return Columns.from_arrays(load_arrays(str(block.file))) if block.file else None
        except FileNotFoundError:  # a newer one has just replaced it
            return None


def _within(block: Block) -> Q:
    return Q(pk__gte=block.ids.start, pk__lt=block.ids.stop)
