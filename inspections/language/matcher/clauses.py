"""What a clause number says about a finding, and which of a cell's findings it is cited for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import Catalogue, section_clauses
from inspections.language.matcher.list_entries import numbered_entries
from inspections.language.matcher.placing import Place
from inspections.tabular.text import simplified

# A number without its letter could be of either edition, a row's serial number, or 5.10 damaged by Excel.
_LETTERED = re.compile(r"\s*[(\[【第]?([a-z]) ?(\d{1,2}(?:\.\d{1,2}){0,5})(?![\da-z#号])")
_NUMBER = r"(?<![a-z\d.-])(?:[a-z] ?)?\d{1,2}(?:\.\d{1,2}){0,5}(?![\d-])"
_ONE_CLAUSE = re.compile(rf"(?!\(\d+\)).{{0,30}}?{_NUMBER}(?: ?\(\w\))?[条款项)\]】]*")
_BETWEEN = re.compile(
    r"\s*(?:[;；,，、。|&+和及\n①-⒛]|\band\b|(?<=\d)[/／](?=[a-z]?\d))\s*"
    r"|(?<=[\d)）])(?<!\d{3})\s+(?=[a-z]\d|\d\d?\.\d)",  # a space, but not the one in TSG 51-2023 C3.8
    re.IGNORECASE,
)
_NONE_CITED = frozenset({"/", "-", "—", "–", "无", "n/a", "none"})


def clauses_in(cell: str) -> list[str]:
    """The clauses of "C3.8.2；2.3；/", with "" for the dash. A cell that is no such list is its one clause."""
    parts = [part.strip("※*★ \n") for entry in numbered_entries(cell) for part in _BETWEEN.split(entry)]
    clauses = ["" if simplified(part) in _NONE_CITED else part for part in parts if part]
    is_list = len(clauses) > 1 and all(_ONE_CLAUSE.fullmatch(simplified(each)) for each in clauses if each)
    return clauses if is_list else [cell]


class ClauseIndex:
    def __init__(self, catalogue: Catalogue) -> None:
        self._places: dict[str, set[Place]] = defaultdict(set)
        for attribute in ATTRIBUTES:
            for numbers in section_clauses(attribute).values():
                for number in numbers:
                    self._places[simplified(number)].add(Place(attribute))
        for item in catalogue.items.values():
            for numbers in item.clauses.values():
                for number in numbers:
                    self._places[simplified(number)].add(Place(item.attribute, item.key))

    def cited_for(self, cell: str, attributes: Sequence[str]) -> list[str]:
        """A clause for each of a cell's findings, whose own words put them in these `attributes`, or in none.

        A list that cannot be paired with them stays whole.
        """
        clauses = clauses_in(cell)
        cited = [self.place(clause).attribute for clause in clauses]
        if len(clauses) == 1:
            is_elsewhere = [bool(cited[0]) and own not in ("", cited[0]) for own in attributes]
            return [cell if all(is_elsewhere) or not elsewhere else "" for elsewhere in is_elsewhere]
        if len(clauses) == len(attributes):
            unlike = [(own, its) for own, its in zip(attributes, cited, strict=True) if own != its]
            is_in_another_order = any(own and its and own == other for own, its in unlike for _, other in unlike)
            if not is_in_another_order:
                return clauses
        return [cell] * len(attributes)

    def place_of_all(self, clauses: Sequence[str]) -> Place:
        """The item or attribute that all these clauses share."""
        return _shared({self.place(clause) for clause in clauses})

    def place(self, text: str) -> Place:
        """By the clause number that starts the text, or else the nearest clause above it, unless that is ambiguous."""
        found = _LETTERED.match(simplified(text[:40]))
        number = "".join(found.groups()) if found else ""
        while number and number not in self._places:
            number = number.rpartition(".")[0]
        return _shared(self._places.get(number, set()))


def _shared(places: set[Place]) -> Place:
    if len(places) == 1:
        return next(iter(places))
    attributes = {place.attribute for place in places}
    return Place(attributes.pop()) if len(attributes) == 1 else Place()
