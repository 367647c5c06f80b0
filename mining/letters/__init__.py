"""Rectification letters to owners, and their replies."""
