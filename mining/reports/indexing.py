"""Storing the search indexes' blocks at leisure. Until then, each process that searches reads them from their table."""

import time

from inspections.search.models import Block, Indexed

# So many changed rows are read again in a few milliseconds.
FEW_CHANGES = 200


def store_blocks(seconds: float = float("inf")) -> None:
    """It starts on no block after `seconds`."""
    started = time.monotonic()
    for block in Block.objects.order_by("pk"):
        if (not block.file or len(block.changed) > FEW_CHANGES) and time.monotonic() - started < seconds:
            from inspections.search import records
            from mining.reports import search

            (records if block.table == Indexed.RECORDS else search).INDEXER.store(block)
