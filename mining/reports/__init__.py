"""What a safety manager reads: the overview, each crane, and the monthly report."""
