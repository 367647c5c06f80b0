"""A whole site in one zip file, which either database can read."""
