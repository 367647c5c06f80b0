"""The ten attributes, their items and words, and the matcher."""
