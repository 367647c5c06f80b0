"""Draws a document for Word and WPS, with python-docx."""
