"""Stored files, temporary ones, and those that users download."""
