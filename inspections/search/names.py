"""Finding an owner, maker or crane type under any of the names that people have joined."""

import numpy as np

from inspections.groups.joins import Joins
from inspections.search.index import Index
from inspections.tabular.text import spaceless


def is_named(index: Index, field: str, name: str) -> np.ndarray:
    return index.among(field, map(spaceless, [name, *Joins.of(field).names_of(name)]))


def has_in_name(index: Index, field: str, text: str) -> np.ndarray:
    joins, mask = Joins.of(field), index.containing([field], text)
    matching = {joins.present(name) for pair in joins.pairs for name in pair if spaceless(text) in spaceless(name)}
    names = [spaceless(each) for name in matching for each in joins.names_of(name)]
    return mask | index.among(field, names) if names else mask
