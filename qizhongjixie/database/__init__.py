"""Preparing the database, and reading or writing much of it at once."""
