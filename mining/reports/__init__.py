"""What a safety manager reads: the overview, each crane, which to inspect next, and the monthly report."""
