"""The web server that `serve` runs."""
