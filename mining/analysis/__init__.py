"""The automatic analysis of the whole fleet, kept up to date with the records, and the `analyze` command."""
