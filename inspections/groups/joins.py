"""Names that users have joined into one. Records keep the name as written, and count under the joined name."""

from collections import defaultdict
from collections.abc import Iterable

from inspections.groups.models import GroupValue, JoinedName, values_of
from inspections.groups.names import TEAM_SEPARATOR, members
from inspections.tabular.text import spaceless


class Joins:
    """The joined names of one grouping. Joins can chain: A to B, and B to C."""

    def __init__(self, grouping: str, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.grouping, self.pairs = grouping, list(pairs)
        self._into = {spaceless(name): into for name, into in self.pairs}

    @classmethod
    def of(cls, grouping: str) -> "Joins":
        return all_joins().get(spaceless(grouping)) or cls(grouping)

    def __bool__(self) -> bool:
        return bool(self.pairs)

    def present(self, value: str) -> str:
        """What a name, or a team of inspectors, is now called."""
        return TEAM_SEPARATOR.join(sorted(set(map(self._last, members(self.grouping, value)))))

    def names_of(self, name: str) -> list[str]:
        """This name and all the names joined with it."""
        last = self._last(name)
        return [last, *(each for each, _into in self.pairs if spaceless(self._last(each)) == spaceless(last))]

    def _last(self, name: str) -> str:
        for _step in self.pairs:  # bounded: no chain is longer than the number of joins
            if (key := spaceless(name)) not in self._into:
                break
            name = self._into[key]
        return name


def all_joins() -> dict[str, Joins]:
    """By the grouping's `spaceless` name."""
    pairs = defaultdict(list)
    for grouping, name, into in JoinedName.objects.order_by("pk").values_list("grouping", "name", "into"):
        pairs[spaceless(grouping)].append((name, into))
    return {grouping: Joins(grouping, its) for grouping, its in pairs.items()}


def present_name(grouping: str, value: str) -> str:
    return Joins.of(grouping).present(value)


def value_ids(grouping: str, name: str) -> list[int]:
    """The ids of the `GroupValue`s for this name and all the names joined with it."""
    keys = [GroupValue.key_for(grouping, each) for each in Joins.of(grouping).names_of(name)]
    known = GroupValue.objects.filter(key__in=keys, grouping__is_used=True).exclude(text="")
    return list(known.values_list("pk", flat=True))


def largest_values(grouping: str, most: int) -> list[str]:
    """The present names of a kept grouping's commonest values, sorted."""
    largest = values_of(grouping).order_by("-records", "pk").values_list("text", flat=True)[:most]
    return sorted(set(map(Joins.of(grouping).present, largest)))
