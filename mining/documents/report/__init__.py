"""The analysis of a period and a group, section by section."""
