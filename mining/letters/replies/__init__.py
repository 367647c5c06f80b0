"""Reads the reply sheets that owners send back, judges their answers, and closes the confirmed defects."""
