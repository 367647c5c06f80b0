"""The sheets that owners send back: reading them, judging their words, and closing what they confirm."""
