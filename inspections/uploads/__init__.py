"""Uploading: the preview and its corrections, importing, and entering one inspection by hand."""
