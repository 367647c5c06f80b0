"""Two codes for one crane, and two names for one owner or other group."""
