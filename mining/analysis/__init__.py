"""The whole fleet's own analysis, which follows the records by itself, and the `analyze` command."""
