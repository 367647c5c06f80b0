"""Saves the search indexes' blocks when the worker is idle. Until then, searches rebuild them from the tables."""

import time

from inspections.search.models import Block, Indexed

# So many changed rows are read again in a few milliseconds.
FEW_CHANGES = 200


def store_blocks(seconds: float = float("inf")) -> None:
    """Save the blocks that are missing or stale. No new block is started after `seconds`."""
    started = time.monotonic()
    for block in Block.objects.order_by("pk"):
        if (not block.file or len(block.changed) > FEW_CHANGES) and time.monotonic() - started < seconds:
            from inspections.search import records
            from mining.fleet.lists import search

            (records if block.table == Indexed.RECORDS else search).INDEXER.store(block)
