"""Dates are written year first in both languages, so that no reader can mistake day for month."""
