"""The site's catalogue of attributes and items: editing it, and reviewing how findings were matched to it."""
