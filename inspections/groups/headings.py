"""Matches each kept column of a file to one of the site's groupings."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from inspections.groups.models import MOST_GROUPINGS, Grouping
from inspections.groups.names import INSPECTOR, name_for
from inspections.groups.renaming import contradicts, is_renamed
from inspections.language.headings.groupings import LONGEST_HEADING, usual_grouping
from inspections.reader.records import GROUP_PREFIX, kept_columns
from inspections.tabular.grid import Column
from inspections.tabular.text import shortened
from qizhongjixie.messages import Message, Refusal


class NotKept(Refusal):
    """The column with this `heading` cannot be kept."""

    def __init__(self, heading: str, message: Message) -> None:
        super().__init__(message)
        self.heading = heading


@dataclass
class KeptColumn:
    """All of a file's columns for one grouping, which is unsaved if it is new.

    `aliases` are the rows to save, so that the next file's headings lead to it too.
    """

    grouping: Grouping
    cells: Column
    headings: list[str] = field(default_factory=list)
    aliases: list[Grouping] = field(default_factory=list)


def match_columns(rows: pd.DataFrame) -> tuple[list[KeptColumn], list[str]]:
    """The kept columns of these rows, and the usual headings that are dropped as the site has too many groupings."""
    names = kept_columns(rows)
    known = list(Grouping.objects.order_by("pk")) if names else []
    kept: dict[int, KeptColumn] = {}
    # A heading that is a grouping's own name goes first, so that another spelling cannot take its place.
    keys = {each.key for each in known}
    for name in sorted(names, key=lambda name: Grouping.key_for(_name_of(name)) not in keys):
        cells = Column.of(rows[name].tolist())
        if not cells.filled.any():
            continue
        grouping = _grouping_for(name, cells, known, kept)
        if all(grouping.key != each.key for each in known):
            known.append(grouping)
        column = kept.setdefault(grouping.key, KeptColumn(grouping, cells))
        column.cells = Column.first_filled([column.cells, cells]) if column.headings else cells
        column.headings.append(name.removeprefix(GROUP_PREFIX))
    _follow_renamings(kept, known, rows["crane"].to_numpy())
    return _within_limit(list(kept.values()), known)


def with_grouping(heading: str, name: str) -> str:
    """As a preview lists a column that is kept under another name."""
    return f"{heading} → {name}"


def as_stored(headings: list[str]) -> list[str]:
    """A preview's kept columns after the import. An earlier file of the same batch may have brought their grouping."""
    known = list(Grouping.objects.all()) if headings else []
    names = {each.reference: each.name for each in known if each.records}
    leads_to = {each.key: names.get(each.meaning) for each in known if not each.records}
    return [
        with_grouping(heading, name) if (name := leads_to.get(Grouping.key_for(name_for(heading)))) else heading
        for heading in headings
    ]


def _follow_renamings(kept: dict[int, KeptColumn], known: list[Grouping], cranes: np.ndarray) -> None:
    """Matches a column with a new heading to a stored grouping, if its values show that it was only renamed."""
    stored = [each for each in known if each.records]
    for key, column in list(kept.items()):
        own = column.grouping
        if own.records or own.is_inspector or not own.is_used:
            continue
        if earlier := next((each for each in stored if each.reference == own.meaning), None):
            clashes = earlier.key in kept and _disagree(kept[earlier.key].cells, column.cells)
            fitting = [] if clashes or contradicts(earlier, column.cells, cranes) else [earlier]
        else:
            lacking = (each for each in stored if each.is_used and each.key not in kept)
            fitting = [each for each in lacking if is_renamed(each, usual_grouping(own.name), column.cells, cranes)]
        if len(fitting) == 1:
            del kept[key]
            target = kept.setdefault(fitting[0].key, KeptColumn(fitting[0], column.cells))
            target.cells = Column.first_filled([target.cells, column.cells])
            target.headings += column.headings
            own.meaning = target.grouping.reference
            target.aliases.append(own)
        elif earlier:
            own.meaning = usual_grouping(own.name)


def _name_of(column: str) -> str:
    return INSPECTOR if column == INSPECTOR else name_for(column.removeprefix(GROUP_PREFIX))


def _grouping_for(column: str, cells: Column, known: list[Grouping], kept: dict[int, KeptColumn]) -> Grouping:
    name, heading = _name_of(column), column.removeprefix(GROUP_PREFIX)
    key = Grouping.key_for(name)
    if same := next((each for each in known if each.key == key), None):
        return same
    if len(heading) > LONGEST_HEADING:
        raise NotKept(
            heading,
            Message(
                "The heading “%(heading)s” is too long to name a grouping. Shorten it to at most %(most)s characters, "
                "or ignore that column.",
                heading=shortened(heading, 40),
                most=LONGEST_HEADING,
            ),
        )
    meaning = usual_grouping(heading)
    meaning = "" if meaning == INSPECTOR else meaning
    alike = next((each for each in known if meaning and each.meaning == meaning), None)
    if alike and not (alike.key in kept and _disagree(kept[alike.key].cells, cells)):
        return alike
    return Grouping(key=key, name=name, meaning=meaning)


def _disagree(one: Column, other: Column) -> bool:
    """Whether two columns differ for any record. If so they are separate groupings, whatever their headings."""
    both = np.flatnonzero(one.filled & other.filled)
    return bool((one.take(both).cells() != other.take(both).cells()).any())


def _within_limit(columns: list[KeptColumn], known: Iterable[Grouping]) -> tuple[list[KeptColumn], list[str]]:
    """An ordinary file is never refused for a column that nobody asked to keep."""
    room = MOST_GROUPINGS - sum(each.is_used and each.records > 0 for each in known)
    new = [
        each for each in columns if each.grouping.is_used and not (each.grouping.records or each.grouping.is_inspector)
    ]
    left_out = sorted(new, key=lambda each: bool(each.grouping.meaning))[max(room, 0) :]
    if chosen := [each for each in left_out if not each.grouping.meaning]:
        raise NotKept(
            chosen[0].headings[0],
            Message(
                "A site keeps at most %(most)s groupings, and “%(heading)s” would be one more. Ignore that column, or "
                "have an administrator stop using another under Groupings.",
                most=MOST_GROUPINGS,
                heading=chosen[0].headings[0],
            ),
        )
    keys = {each.grouping.key for each in left_out}
    return [each for each in columns if each.grouping.key not in keys], [each.headings[0] for each in left_out]
