"""The catalogue that this site uses: the shipped one, with the administrators' edits over it."""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from inspections.catalogue.models import ItemEdit, VerdictEdit
from inspections.language.catalogue import Catalogue, Item, shipped_catalogue
from inspections.language.matcher.matching import Matcher

EDITABLE = ("attribute", "name_zh", "name_en", "severity", "major_hazard", "synonyms", "clauses")
OWN_KEY_PREFIX = "site_"  # so that no later release can ship an item under a site's key


def current_catalogue() -> Catalogue:
    return _catalogue(_edits())


def current_matcher() -> Matcher:
    return _matcher(_edits())


def fields_of(item: Item, *, retired: bool = False) -> dict[str, Any]:
    """What can be edited, as JSON."""
    return json.loads(json.dumps({name: getattr(item, name) for name in EDITABLE} | {"retired": retired}))


def item_with(key: str, changes: dict[str, Any]) -> Item:
    values = {name: value for name, value in changes.items() if name in EDITABLE}
    if "synonyms" in values:
        values["synonyms"] = tuple(values["synonyms"])
    if "clauses" in values:
        values["clauses"] = {edition: tuple(numbers) for edition, numbers in values["clauses"].items()}
    shipped = shipped_catalogue().items.get(key)
    return replace(shipped, **values) if shipped else Item(key, **values)


def _edits() -> str:
    """The edits themselves are the cache's key, so every process sees a change at once."""
    items = ItemEdit.objects.order_by("pk").values_list("key", "changes")
    verdicts = VerdictEdit.objects.order_by("pk").values_list("text", "verdict")
    return json.dumps([list(items), list(verdicts)])


@lru_cache(maxsize=2)
def _catalogue(edits: str) -> Catalogue:
    item_edits, verdict_edits = json.loads(edits)
    shipped = shipped_catalogue()
    items, retired = dict(shipped.items), {}
    for key, changes in item_edits:
        items[key] = item_with(key, changes)
        if changes.get("retired"):
            retired[key] = items.pop(key)
    verdicts = dict(verdict_edits)
    kept = {text: verdict for text, verdict in shipped.verdicts.items() if text not in verdicts}
    return Catalogue(items, kept | verdicts, retired)


@lru_cache(maxsize=2)
def _matcher(edits: str) -> Matcher:
    return Matcher(_catalogue(edits))
