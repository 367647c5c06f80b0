"""Applies the plans: builds the records, and notes for each cell what it was read as (its *claim*)."""
