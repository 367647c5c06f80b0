"""Keeping the fleet's derived tables in step with the records."""
