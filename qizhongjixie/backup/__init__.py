"""Backs up and restores a whole site as one zip file, which can be restored to SQLite or MySQL."""
