"""The catalogue that this site uses."""

from inspections.catalogue.contents import Catalogue, shipped_catalogue
from inspections.catalogue.matcher import Matcher


def current_catalogue() -> Catalogue:
    return shipped_catalogue()


def current_matcher() -> Matcher:
    return Matcher(current_catalogue())
