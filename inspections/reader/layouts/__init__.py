"""Finds the tables and labels on a sheet. Each layout only proposes them: no record is read here."""
