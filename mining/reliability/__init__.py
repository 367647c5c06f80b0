"""Reliability from breakdown logs: downtime, time between breakdowns, precursors and the chance of the next."""
