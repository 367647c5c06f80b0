"""Columns of a table, held in memory, so that a search or a filter reads no rows."""
