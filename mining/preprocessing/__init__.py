"""Inspections -> boolean and categorical tables."""
