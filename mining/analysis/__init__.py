"""The analysis of the whole fleet, which keeps itself current, and of files by command."""
