"""Mine hoists and their brake sensor logs."""
