"""Browsing the stored inspections."""
