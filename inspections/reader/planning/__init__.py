"""Makes a plan for each table: what its columns hold, what its marks mean, and which rows are one inspection."""
