"""The cranes as they stand today: open defects, due dates, rates, and which to inspect next."""
