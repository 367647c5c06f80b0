"""Display labels for catalogue items and attributes."""

from typing import Any, NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.language.catalogue import Catalogue
from inspections.language.matcher.matching import Match
from inspections.language.matcher.qualifiers import Doubt
from qizhongjixie.translations import say

DOUBT_REASONS: dict[str, Any] = {
    Doubt.UNPLACED: _("It names no item that the catalogue knows."),
    Doubt.UNKNOWN_WORDS: _("Words that are not known may say how the part is."),
    Doubt.HEDGED: _("It does not plainly say whether the part is sound."),
    Doubt.MEASUREMENT: _("It gives a measurement, but no verdict on it."),
    Doubt.EARLIER: _("It speaks of earlier defects, and not of how a part is now."),
    Doubt.VISIT: _("It says that something was not inspected."),
    Doubt.NEXT_STEP: _("It says what to do next, and counts as a defect only where the report names no other."),
    Doubt.UNKNOWN_REPAIR: _("It reports a repair beside words that are not known."),
    Doubt.PARTIAL_REPAIR: _("The repair may not have put all of it right."),
    Doubt.OTHER_PART: _("The repair may be of another part."),
}


class PlaceLabel(NamedTuple):
    is_defect: bool
    attribute: str
    item: str
    rectified: bool
    not_inspected: bool


def attribute_label(attribute: str) -> str:
    return say(ATTRIBUTE_NAMES.get(attribute))


def place_label(place: Match | Phrase, catalogue: Catalogue) -> PlaceLabel:
    item = catalogue.find(place.item)
    name = item.name(get_language()) if item else ""
    return PlaceLabel(place.is_defect, attribute_label(place.attribute), name, place.rectified, place.not_inspected)
