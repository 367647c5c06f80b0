"""A dataset's settings and rows, as a person reads them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.http import Http404
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from inspections.groups.models import kept_groupings
from inspections.groups.names import INSPECTOR, grouping_label
from inspections.language.attributes import ATTRIBUTE_NAMES, ATTRIBUTES
from inspections.models import Upload
from inspections.records.choices import known_items
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset, fault_value_name
from mining.preprocessing.options import Duplicates, Kinds, Missing, Options, Verdicts
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.bulk import in_parts, read_batches
from qizhongjixie.translations import say

LONGEST_SHOWN = 80


def settings_of(options: Options) -> list[tuple[str, Any]]:
    """The parameters that differ from the defaults."""
    names = {item.key: item.name for item in known_items()} if options.merged_items or options.ignored_items else {}
    uploads = Upload.objects.filter(pk__in=options.uploads).values_list("name", flat=True)
    shown = {
        "date_from": (_("From"), options.date_from),
        "date_to": (_("To"), options.date_to),
        "equipment_types": (_("Crane types"), ", ".join(options.equipment_types)),
        "owners": (_("Owners"), ", ".join(options.owners)),
        "uploads": (_("Uploads"), ", ".join(uploads)),
        "record_kind": (_("Kind of record"), Kinds(options.record_kind).label),
        "reinspections": (_("Re-inspections"), _("Counted")),
        "duplicates": (_("Duplicates"), Duplicates(options.duplicates).label),
        "merged_items": (
            _("Merged items"),
            "; ".join(" + ".join(names.get(key, key) for key in keys) for keys in options.merged_items),
        ),
        "ignored_items": (_("Ignored items"), ", ".join(names.get(key, key) for key in options.ignored_items)),
        "attributes_left_out": (
            _("Attributes to leave out"),
            ", ".join(say(ATTRIBUTE_NAMES[key]) for key in options.attributes_left_out),
        ),
        "rare_below": (_("Pool fault values that occur fewer times than"), options.rare_below),
        "missing": (_("Attributes that were not tested"), Missing(options.missing).label),
        "verdicts": (_("Verdicts to classify"), Verdicts(options.verdicts).label),
    }
    changed = [line for name, line in shown.items() if getattr(options, name) != getattr(Options(), name)]
    return [*((grouping_label(name), ", ".join(groups)) for name, groups in options.groups.items()), *changed]


def coverage_of(dataset: Dataset) -> str:
    """One line that tells a dataset from the others."""
    if dataset.automatic:
        return _("The whole fleet, analysed automatically")
    options = dataset.settings
    parts = [
        _("%(grouping)s: %(value)s") % {"grouping": label, "value": Truncator(value).chars(LONGEST_SHOWN)}
        for label, value in settings_of(options)
    ]
    is_limited = options.filters_inspections or options.uploads or options.record_kind == Kinds.SELF_CHECK
    return " · ".join(parts if is_limited else [_("All inspections"), *parts])


def fault_names(dataset: Dataset, values: Iterable[str | None]) -> dict[str | None, str]:
    values = set(values)
    keys = [value for value in values if value]
    items = {item.key: str(item) for part in in_parts(keys) for item in dataset.items.filter(key__in=part)}
    return {value: fault_value_name(value, items) for value in values}


def boolean_rows(dataset: Dataset, identity: Sequence[str]) -> Iterator[list]:
    """The `identity` fields of each inspection, its ten 0/1 values, and its state letters."""
    fields = [*(f"inspection__{name}" for name in identity), *ATTRIBUTES, "states"]
    for batch in _batches(BooleanRow, dataset, fields):
        for row in batch:
            yield [*row[1 : 1 + len(identity)], *map(int, row[1 + len(identity) : -1]), row[-1]]


def categorical_rows(dataset: Dataset, identity: Sequence[str]) -> Iterator[list]:
    """The `identity` fields of each inspection, the names of its ten fault values, and its verdict."""
    fields = [*(f"inspection__{name}" for name in identity), *ATTRIBUTES, "verdict"]
    faults = slice(1 + len(identity), -1)
    for batch in _batches(CategoricalRow, dataset, fields):
        names = fault_names(dataset, (value for row in batch for value in row[faults]))
        for row in batch:
            yield [*row[1 : faults.start], *(names[value] for value in row[faults]), row[-1]]


def _batches(model: type[BooleanRow | CategoricalRow], dataset: Dataset, fields: list[str]) -> Iterator[list[tuple]]:
    yield from read_batches(model.objects.filter(dataset=dataset), fields)
    # A download that lost rows must break off, and not end as if it were whole.
    if not Dataset.objects.filter(pk=dataset.pk).exists():
        raise Http404


def with_groups(
    dataset: Dataset, user: User, headings: Sequence[str], rows: Iterable[Sequence]
) -> tuple[list[str], Iterator[list]]:
    """Add a column for each kept grouping. Each row starts with its inspection's id, which is dropped."""
    import numpy as np

    from mining.preprocessing.tables import load_groups

    ids, kept = load_groups(dataset.arrays.name)
    # A column that an administrator has stopped keeping is no longer handed out.
    shown = set(kept_groupings()) - (set() if user.can(Ability.OVERSEE) else {INSPECTOR})
    columns = [column for column in kept if column.grouping in shown]
    if not columns:
        return list(headings), (list(row[1:]) for row in rows)
    positions = np.zeros(ids.max() + 1, dtype=np.int32)
    positions[ids] = np.arange(len(ids))
    whole = ([*row[1:], *(each.labels[each.codes[positions[row[0]]]] for each in columns)] for row in rows)
    return [*headings, *(column.grouping for column in columns)], whole
