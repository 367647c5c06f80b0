"""Decision trees: runs, their rules, and the pages that show them."""
