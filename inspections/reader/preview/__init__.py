"""What was understood of a file, as plain data for its preview."""
