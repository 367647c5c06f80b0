"""JSON that is written a piece at a time."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

ENTRIES_AT_ONCE = 1000
# ASCII, so that no console's code page can alter it.
_dumps = partial(json.dumps, allow_nan=False)


def json_pieces(result: Any) -> Iterator[str]:
    """Together they are what `json.dumps` gives, with a list for each value of a dictionary that is an iterator."""
    if isinstance(result, dict) and any(isinstance(value, Iterator) for value in result.values()):
        for number, (key, value) in enumerate(result.items()):
            yield f"{', ' if number else '{'}{_dumps(key)}: "
            yield from json_pieces(value)
        yield "}"
    elif isinstance(result, Iterator):
        yield "["
        for number, entries in enumerate(iter(lambda: list(islice(result, ENTRIES_AT_ONCE)), [])):
            yield (", " if number else "") + _dumps(entries)[1:-1]
        yield "]"
    else:
        yield _dumps(result)
