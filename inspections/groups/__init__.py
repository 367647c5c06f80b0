"""Columns that are kept to group the records by, such as inspector and district."""
